// The cmap table, in the two formats that Unicode fonts use. The class library reads it too, for all text: this is for
// choosing among fonts, and for finding the letters by which one is hinted.

import { unlessBroken } from './font-error.ts';
import { viewOf } from './sfnt.ts';

const UNICODE = 0;
const WINDOWS = 3;

/** Calls `visit` for each range of characters that a font has, in order, with a function that gives their glyphs. */
export function eachRange(
  table: Uint8Array,
  visit: (first: number, last: number, glyphOf: (character: number) => number) => void,
): void {
  const cmap = viewOf(table);
  const byFormat = new Map<number, number>();
  for (let at = 4, end = at + 8 * cmap.getUint16(2); at < end; at += 8) {
    const [platform, encoding, start] = [cmap.getUint16(at), cmap.getUint16(at + 2), cmap.getUint32(at + 4)];
    if (platform === UNICODE || (platform === WINDOWS && (encoding === 1 || encoding === 10))) {
      byFormat.set(cmap.getUint16(start), start);
    }
  }
  let next = 0;
  const add: typeof visit = (first, last, glyphOf) => {
    if (first < next || first > last || last > 0x10ffff || first === 0xffff) return;
    next = last + 1;
    visit(first, last, glyphOf);
  };
  const [groups, segments] = [byFormat.get(12), byFormat.get(4)];
  if (groups !== undefined) {
    for (let at = groups + 16, end = at + 12 * cmap.getUint32(groups + 12); at < end; at += 12) {
      const first = cmap.getUint32(at);
      add(first, cmap.getUint32(at + 4), (character) => cmap.getUint32(at + 8) + character - first);
    }
  } else if (segments !== undefined) {
    const size = cmap.getUint16(segments + 6);
    for (let at = segments + 16; at < segments + 16 + size; at += 2) {
      const first = cmap.getUint16(at + size);
      add(first, cmap.getUint16(at - 2), (character) => {
        const [delta, offset] = [cmap.getUint16(at + 2 * size), cmap.getUint16(at + 3 * size)];
        const glyph = offset === 0 ? character : cmap.getUint16(at + 3 * size + offset + 2 * (character - first));
        return offset !== 0 && glyph === 0 ? 0 : (glyph + delta) & 0xffff;
      });
    }
  }
}

/** The glyphs of the characters in the first two planes, as far as the table can be read. */
export function characterMap(table: Uint8Array | undefined): Map<number, number> {
  const glyphs = new Map<number, number>();
  const add: Parameters<typeof eachRange>[1] = (first, last, glyphOf) => {
    for (let character = first; character <= Math.min(last, 0x1ffff); character++)
      glyphs.set(character, glyphOf(character));
  };
  if (table) unlessBroken(() => eachRange(table, add), undefined);
  return glyphs;
}
