import {
  add,
  bind,
  drop,
  type Expr,
  gtU,
  ifElse,
  load,
  ltU,
  memoryCopy,
  ModuleBuilder,
  seq,
  set,
  shl,
  store,
  sub,
  Type,
  whileLoop,
} from '@tazza/wasm';
import type { ObjectReference, Slot } from './addresses.ts';

/** Builds a call of `heap.barrierSlowPath(a, b)`. */
export type SlowBarrier = (a: Expr, b: Expr) => Expr;

/** What the interpreter and the JIT inline. Operands are constants or locals, so a path may use them twice. */
export interface FastPaths {
  /** Differs whenever the emitted code would. */
  readonly key: string;
  /** The address of `size` zeroed bytes, or else the value of `slow`. `size` is a multiple of 8 below 2^31. */
  allocate(size: Expr, slow: Expr): Expr;
  /** Does the store, with its barriers. */
  storeReference(object: Expr, slot: Expr, value: Expr, slow: SlowBarrier): Expr;
  /** Moves `count` references into `object`, with their barriers. The ranges may overlap. */
  copyReferences(object: Expr, toSlot: Expr, fromSlot: Expr, count: Expr, slow: SlowBarrier): Expr;
  loadReferent(slot: Expr, slow: SlowBarrier): Expr;
  /** False if stores into a small instance that has just been allocated may skip the barrier. */
  readonly freshObjectsNeedBarrier: boolean;
}

/** An allocation fast path other than the bump pointer. */
export interface InlineAllocator {
  /** Differs whenever the emitted code would. */
  readonly key: string;
  readonly emit: FastPaths['allocate'];
}

/** One side of a write of `count` references into `object`, from `slot` on. Its two forms must do the same. */
export interface BarrierHook {
  run(object: ObjectReference, slot: Slot, count: number): void;
  /** `count` is the number 1 for a single store. Otherwise it may be 0 at run time. */
  emit(object: Expr, slot: Expr, count: Expr, slow: SlowBarrier): Expr;
}

/** A write barrier. The interpreter, the JIT and the VM's own stores all derive from this one description. */
export interface Barrier {
  /** Differs whenever the emitted code would. */
  readonly key: string;
  /** Also runs, with a null object, before the referent of a reference object is read. */
  readonly before?: BarrierHook;
  readonly after?: BarrierHook;
  /** Where `slow(a, b)` leads. */
  slowPath?(a: number, b: number): void;
  /** Whether stores into a small instance that has just been allocated can do without it. */
  readonly skipsFreshObjects?: boolean;
}

/** `memory.copy` is a call into C, which a loop beats up to this many words. */
const SHORT_COPY = 12;

function moveWords(to: Expr, from: Expr, count: Expr): Expr {
  return bind(shl(count, 2), (left) => {
    const move = (offset: Expr): Expr => store(add(to, offset), 0, load(add(from, offset)));
    const backwards = whileLoop(left, set(left, sub(left, 4)), move(left));
    const forwards = bind(0, (at) => [whileLoop(ltU(at, left), move(at), set(at, add(at, 4)))]);
    return [ifElse(gtU(count, SHORT_COPY), memoryCopy(to, from, left), ifElse(gtU(to, from), backwards, forwards))];
  });
}

export function fastPathsOf(allocator: InlineAllocator, barrier: Barrier | undefined): FastPaths {
  const around = (write: Expr, ...args: Parameters<BarrierHook['emit']>): Expr =>
    seq(barrier?.before?.emit(...args) ?? seq(), write, barrier?.after?.emit(...args) ?? seq());
  return {
    key: `${allocator.key},${barrier?.key ?? 'none'}`,
    allocate: (size, slow) => allocator.emit(size, slow),
    storeReference: (object, slot, value, slow) => around(store(slot, 0, value), object, slot, 1, slow),
    copyReferences: (object, to, from, count, slow) => around(moveWords(to, from, count), object, to, count, slow),
    loadReferent: (slot, slow) => seq(barrier?.before?.emit(0, slot, 1, slow) ?? seq(), load(slot)),
    freshObjectsNeedBarrier: barrier !== undefined && barrier.skipsFreshObjects !== true,
  };
}

/** Throws unless each path is valid code, so that a plug-in's fault is not found in the middle of the interpreter. */
export function checkFastPaths(paths: FastPaths): void {
  const module = new ModuleBuilder();
  module.importMemory('memory');
  const { code } = module.addFunction('paths', { params: [Type.I32] });
  const [any] = code.params;
  const slow: SlowBarrier = (a, b) => seq(drop(a), drop(b));
  code.emitAll([
    drop(paths.allocate(any, any)),
    paths.storeReference(any, any, any, slow),
    paths.copyReferences(any, any, any, any, slow),
    drop(paths.loadReferent(any, slow)),
  ]);
  new WebAssembly.Module(module.encode());
}
