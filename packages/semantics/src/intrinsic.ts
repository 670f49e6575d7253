import { Header } from '@tazza/heap-gc';
import { add, eqz, type Expr, gtU, ltS, type Op, op, or } from '@tazza/wasm';
import { elementBase, lengthOf } from './objects.ts';
import type { RunName } from './runs.ts';
import type { Support } from './support.ts';

export interface IntrinsicContext extends Support {
  /** Leaves the call to the method's own code. Nothing may have changed yet. */
  readonly fail: Expr;
  /** The same, because the heap must be collected. */
  readonly outOfMemory: Expr;
  /** The same, because the work would keep other threads waiting. */
  readonly tooLong: Expr;
  /** Calls a helper on a long run, where that can be done. */
  readonly inPieces?: (helper: RunName, args: Expr[]) => Expr;
}

/** A fast path that stands for a method of the class library in both tiers. */
export interface Intrinsic {
  /**
   * `pure`: the same arguments give the same result. `reads`: it depends on memory, or makes an object.
   * `arrays`: it changes elements of arrays. `writes`: it may change anything, or orders memory.
   */
  readonly effect: 'pure' | 'reads' | 'arrays' | 'writes';
  /** The one Wasm instruction that does it, if there is one. */
  readonly op?: Op;
  /** The instruction that does it to each lane of a vector of ints, if there is one. */
  readonly vectorOp?: Op;
  /** The arguments, with the receiver, are constants or locals. The receiver is not null. */
  readonly emit: (context: IntrinsicContext, ...args: Expr[]) => Expr;
}

type Emit = Intrinsic['emit'];
export const pure = (emit: Emit): Intrinsic => ({ effect: 'pure', emit });
export const reads = (emit: Emit): Intrinsic => ({ effect: 'reads', emit });
export const writes = (emit: Emit): Intrinsic => ({ effect: 'writes', emit });
export const changesArrays = (emit: Emit): Intrinsic => ({ effect: 'arrays', emit });
export const plain = (instruction: Op): Intrinsic => ({
  ...pure((_, ...args) => op(instruction, ...args)),
  op: instruction,
});
export const elements = (array: Expr, index: Expr, shift: Expr = 0): Expr =>
  add(elementBase(array, index, shift), Header.elements);

/** Whether `[offset, offset + count)` is not within the array, or that is null. */
export const isOutside = (array: Expr, offset: Expr, count: Expr): Expr =>
  or(or(eqz(array), ltS(or(offset, count), 0)), gtU(add(offset, count), lengthOf(array)));
