import type { Task } from '@tazza/loader';
import { PIECE_BYTES, type Runtime } from '@tazza/runtime';

/** Like `fuel.inPieces`, but work of one piece is done at once, so compiled code makes no frame for it. */
export function inPiecesIfLong(
  { fuel }: Pick<Runtime, 'fuel'>,
  count: number,
  shift: number,
  work: (start: number, length: number) => void,
): Task | undefined {
  if (count > PIECE_BYTES >> shift) return fuel.inPieces(count, shift, work);
  if (count > 0) work(0, count);
  fuel.spendOnBytes(count << shift);
  return undefined;
}
