// `SpanClipRenderer`: clears the parts of a tile of coverage that lie outside a clip.
import type { ObjectReference } from '@tazza/heap-gc';
import { langError } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { Box, boxesOf } from './boxes.ts';

/** The tile covers `box`, which is left holding the bounds of what remains. */
function clipTile(
  vm: Runtime,
  iterator: ObjectReference,
  array: ObjectReference,
  offset: number,
  scan: number,
  boxArray: ObjectReference,
  isFull: boolean,
): void {
  const { objects } = vm;
  if (array === 0 || boxArray === 0) throw langError('NullPointerException');
  if (objects.length(boxArray) < 4) throw langError('ArrayIndexOutOfBoundsException', 'band array');
  const [tile, box] = [objects.bytes(array), objects.ints(boxArray)];
  const [left, top, right, bottom] = [box[0], box[1], box[2], box[3]];
  if (offset < 0 || scan <= 0 || offset + (bottom - top - 1) * scan + right - left > tile.length)
    throw langError('ArrayIndexOutOfBoundsException', 'alpha tile array');
  const fill = (value: number, x0: number, y0: number, x1: number, y1: number): void => {
    for (let y = y0; y < y1 && x0 < x1; y++) {
      const row = offset + (y - top) * scan - left;
      tile.fill(value, row + x0, row + x1);
    }
  };
  const parts = boxesOf(vm, objects.getReference(iterator, 'region'), new Box(left, top, right, bottom));
  const kept = new Box(right, parts[0]?.top ?? bottom, left, parts.at(-1)?.bottom ?? bottom);
  parts.forEach((part, i) => {
    const [previous, next] = [parts[i - 1] as Box | undefined, parts[i + 1] as Box | undefined];
    if (previous) fill(0, left, previous.bottom, right, part.top);
    fill(0, previous?.top === part.top ? previous.right : left, part.top, part.left, part.bottom);
    if (next?.top !== part.top) fill(0, part.right, part.top, right, part.bottom);
    if (isFull) fill(255, part.left, part.top, part.right, part.bottom);
    kept.left = Math.min(kept.left, part.left);
    kept.right = Math.max(kept.right, part.right);
  });
  box.set([kept.left, kept.top, kept.right, kept.bottom]);
}

export const spanClipMethods = libraryClass('sun/java2d/pipe/SpanClipRenderer', {
  'static initIDs(Ljava/lang/Class;Ljava/lang/Class;)V': NOTHING_TO_DO,
  'fillTile(Lsun/java2d/pipe/RegionIterator;[BII[I)V': { throws: (vm, _self, ...rest) => clipTile(vm, ...rest, true) },
  'eraseTile(Lsun/java2d/pipe/RegionIterator;[BII[I)V': {
    throws: (vm, _self, ...rest) => clipTile(vm, ...rest, false),
  },
});
