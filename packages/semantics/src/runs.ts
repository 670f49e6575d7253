// Helpers whose time grows with a count. No other thread runs while one does, so a long run is done in pieces.
import { PIECE_BYTES } from '@tazza/runtime';
import { bind, cold, eq, type Expr, gtU, ifElse, seq, type Signature, when } from '@tazza/wasm';
import type { IntrinsicContext } from './intrinsic.ts';
import { HELPER_FUNCTIONS, type SupportFunction } from './support.ts';

/** How to cut the work of a helper. */
export interface Run {
  /** The index of the argument that counts elements. Those before it are addresses. */
  readonly count: number;
  /** The most elements in a piece. */
  readonly piece: number;
  /** The bytes that each address moves by for an element. */
  readonly strides: (args: readonly number[]) => readonly number[];
  /** `index`: it stops there, or gives the count. `success`: 0 if it stops. `carried`: the next piece starts from it. */
  readonly result?: 'index' | 'success' | 'carried';
}

/** By the code that `newarray` has for a type, the shift of its elements lies in two bits of this. */
export const SHIFTS_BY_TYPE = (1 << 10) | (1 << 18) | (2 << 20);

const SMALL_PIECE = PIECE_BYTES / 4;

export const RUNS = {
  fill: { count: 1, piece: PIECE_BYTES, strides: () => [1] },
  widen: { count: 2, piece: PIECE_BYTES, strides: () => [2, 1] },
  narrow: { count: 2, piece: PIECE_BYTES, strides: () => [1, 2], result: 'success' },
  mismatch: { count: 2, piece: PIECE_BYTES, strides: () => [1, 1], result: 'index' },
  findByte: { count: 1, piece: PIECE_BYTES, strides: () => [1], result: 'index' },
  findNegative: { count: 1, piece: PIECE_BYTES, strides: () => [1], result: 'index' },
  findBytes: { count: 1, piece: SMALL_PIECE, strides: () => [1], result: 'index' },
  encodeBase64: { count: 2, piece: SMALL_PIECE, strides: () => [4, 3] },
  hashElements: {
    count: 1,
    piece: PIECE_BYTES,
    strides: ([, , , type]) => [1 << ((SHIFTS_BY_TYPE >> (2 * type)) & 3)],
    result: 'carried',
  },
} as const satisfies Partial<Record<SupportFunction, Run>>;
export type RunName = keyof typeof RUNS;

/** Calls a helper on a run of any length. Compiled code leaves a long one to the interpreter. */
export function callOnRun(context: IntrinsicContext, name: RunName, ...args: Expr[]): Expr {
  const { count: at, piece, result }: Run = RUNS[name];
  const { result: type }: Signature = HELPER_FUNCTIONS[name];
  const callWith = (count: Expr): Expr => context.call(name, ...args.with(at, count));
  // A search of a long run often ends early.
  const searchFirstPiece = bind(callWith(piece), (index) => [when(eq(index, piece), context.tooLong), index]);
  return bind(args[at], (count) => {
    const long = context.inPieces?.(name, args.with(at, count)) ?? (result === 'index' ? searchFirstPiece : undefined);
    const isLong = gtU(count, piece);
    return [
      long ? ifElse(isLong, cold(long), callWith(count), type) : seq(when(isLong, context.tooLong), callWith(count)),
    ];
  });
}
