import { drop, type Expr, ModuleBuilder, seq, Type } from '@tazza/wasm';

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
