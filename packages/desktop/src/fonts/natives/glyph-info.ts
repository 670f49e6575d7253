// The structure in which the loops, and `StrikeCache`, find a glyph's image.

import { langError, type Task } from '@tazza/loader';
import { allocateRaw, rawBytes } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import { viewOf } from '../sfnt.ts';
import type { Strike } from '../strike.ts';

export const GlyphInfo = {
  advanceX: 0,
  advanceY: 4,
  width: 8,
  height: 10,
  rowBytes: 12,
  managed: 14,
  topLeftX: 16,
  topLeftY: 20,
  cellInfo: 24,
  image: 32,
  SIZE: 40,
} as const;

/** With no image, it is blank and has no advance. */
export function* newGlyphInfo(vm: Runtime, image?: ReturnType<Strike['image']>): Task<bigint> {
  const size = GlyphInfo.SIZE + (image?.pixels.length ?? 0);
  const allocated = allocateRaw(vm, size);
  const address = typeof allocated === 'bigint' ? allocated : yield* allocated;
  if (address === 0n) throw langError('OutOfMemoryError', "no memory for a glyph's image");
  const bytes = rawBytes(vm, address, size).fill(0, 0, GlyphInfo.SIZE);
  if (!image) return address;
  const info = viewOf(bytes);
  info.setFloat32(GlyphInfo.advanceX, image.advance[0], true);
  info.setFloat32(GlyphInfo.advanceY, image.advance[1], true);
  for (const name of ['width', 'height', 'rowBytes'] as const) info.setUint16(GlyphInfo[name], image[name], true);
  info.setFloat32(GlyphInfo.topLeftX, image.left, true);
  info.setFloat32(GlyphInfo.topLeftY, image.top, true);
  if (image.pixels.length > 0) info.setBigInt64(GlyphInfo.image, address + BigInt(GlyphInfo.SIZE), true);
  bytes.set(image.pixels, GlyphInfo.SIZE);
  return address;
}
