import { add, and, bind, type Expr, geU, gtU, ifElse, load, ltU, memoryCopy, seq, set, shl } from '@tazza/wasm';
import { store, sub, when, whileLoop } from '@tazza/wasm';
import type { InlineAllocator } from './collector.ts';
import type { CollectorContext } from './context.ts';
import type { FastPaths, SlowBarrier } from './fast-paths.ts';
import type { SlotVisitor } from './layout.ts';

/** One side of a write of `count` references into `object`, from `slot` on. Its two forms must do the same. */
export interface BarrierHook {
  run(object: number, slot: number, count: number): void;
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

/** Calls `remember` for each slot outside `young` that is given a reference into it. */
export function rememberingBarrier(
  { memory: { u32 } }: CollectorContext,
  { start, end }: { readonly start: number; readonly end: number },
  remember: SlotVisitor,
): Barrier {
  const isYoung = (address: number): boolean => address >= start && address < end;
  const slowPath = (first: number, count: number): void => {
    if (isYoung(first)) return;
    for (let slot = first; slot < first + 4 * count; slot += 4) if (isYoung(u32[slot >>> 2])) remember(slot);
  };
  return {
    key: `remembering@${start}-${end}`,
    slowPath,
    after: {
      run: (_, slot, count) => slowPath(slot, count),
      emit(_, slot, count, slow) {
        const fromOld = geU(add(slot, -start), end - start);
        return when(count === 1 ? and(fromOld, ltU(sub(load(slot), start), end - start)) : fromOld, slow(slot, count));
      },
    },
  };
}

/** Yuasa's deletion barrier: while it is active, `shade` sees each slot before the slot is overwritten. */
export class SnapshotBarrier implements Barrier {
  readonly key: string;
  readonly before: BarrierHook;
  readonly skipsFreshObjects = true;
  private readonly u32: Uint32Array;
  private readonly flag: number;
  private readonly shade: SlotVisitor;

  constructor(context: CollectorContext, shade: SlotVisitor) {
    this.u32 = context.memory.u32;
    this.flag = context.reserveState(4);
    this.shade = shade;
    this.key = `snapshot@${this.flag}`;
    this.before = {
      run: (_, slot, count) => this.slowPath(slot, count),
      emit: (_, slot, count, slow) =>
        when(load(0, this.flag), count === 1 ? when(load(slot), slow(slot, 1)) : slow(slot, count)),
    };
  }

  setActive(active: boolean): void {
    this.u32[this.flag >>> 2] = Number(active);
  }

  slowPath(slot: number, count: number): void {
    if (this.u32[this.flag >>> 2] !== 0) for (let i = 0; i < count; i++) this.shade(slot + 4 * i);
  }
}
