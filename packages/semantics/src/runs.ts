// Helpers whose time grows with a count. No other thread runs while one does, so a long run is done in pieces.
import { bind, cold, eq, type Expr, gtU, ifElse, seq, when } from '@tazza/wasm';
import type { IntrinsicContext } from './intrinsic.ts';
import type { Helper, Run } from './support.ts';

/** Calls a helper on a run of any length. Compiled code leaves a long one to the interpreter. */
export function callOnRun(context: IntrinsicContext, helper: Helper, ...args: Expr[]): Expr {
  const { count: at, piece, result } = helper.run as Run;
  const callWith = (count: Expr): Expr => context.call(helper, ...args.with(at, count));
  // A search of a long run often ends early.
  const searchFirstPiece = bind(callWith(piece), (index) => [when(eq(index, piece), context.tooLong), index]);
  return bind(args[at], (count) => {
    const long =
      context.inPieces?.(helper, args.with(at, count)) ?? (result === 'index' ? searchFirstPiece : undefined);
    const isLong = gtU(count, piece);
    return [
      long
        ? ifElse(isLong, cold(long), callWith(count), helper.result)
        : seq(when(isLong, context.tooLong), callWith(count)),
    ];
  });
}
