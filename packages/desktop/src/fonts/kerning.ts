// The kern table, which fonts had before GPOS. The build of HarfBuzz for WebAssembly leaves it out.

import { unlessBroken } from './font-error.ts';
import { mulDiv } from './fixed.ts';
import type { ShapedGlyph } from './harfbuzz.ts';
import { requiredTable, type Tables, tagAt, viewOf } from './sfnt.ts';

const PAIR_SIZE = 6;

/** Kerns glyphs that are in visual order, with an em of `scale`. */
export type Kerning = (glyphs: ShapedGlyph[], scale: number) => void;

/** Undefined if the font has no such table, or kerns through GPOS. */
export function kerningOf(tables: Tables): Kerning | undefined {
  const table = tables.get('kern');
  if (!table || unlessBroken(() => hasKernFeature(tables.get('GPOS')), false)) return undefined;
  const lists = unlessBroken(() => pairLists(table), []);
  const unitsPerEm = unlessBroken(() => requiredTable(tables, 'head').getUint16(18), 0) || 1000;
  return (glyphs, scale) => {
    // Marks, which have no advance, do not part their neighbours.
    const bases = glyphs.filter(({ xAdvance }) => xAdvance !== 0);
    for (let i = 1; i < bases.length; i++) {
      const [left, right] = [bases[i - 1], bases[i]];
      for (const list of lists) {
        const distance = mulDiv(valueOf(list, left.glyph * 0x10000 + right.glyph), scale, unitsPerEm);
        const half = distance >> 1;
        left.xAdvance += half;
        right.xAdvance += distance - half;
        right.xOffset += distance - half;
      }
    }
  };
}

function hasKernFeature(gpos: Uint8Array | undefined): boolean {
  if (!gpos) return false;
  const features = viewOf(gpos).getUint16(6);
  const count = features && viewOf(gpos).getUint16(features);
  return Array.from({ length: count }, (_, i) => tagAt(gpos, features + 2 + 6 * i)).includes('kern');
}

/** The subtables of format 0 that kern along a horizontal line. Apple's headers are longer than Microsoft's. */
function pairLists(table: Uint8Array): DataView[] {
  const view = viewOf(table);
  const isApple = view.getUint16(0) === 1;
  const lists: DataView[] = [];
  let at = isApple ? 8 : 4;
  for (let count = Math.min(view.getUint16(at - 2), 32); count > 0; count--) {
    const coverage = view.getUint16(at + 4);
    const pairs = at + (isApple ? 16 : 14);
    if (isApple ? coverage === 0 : (coverage & 0xff05) === 1) {
      lists.push(viewOf(table.subarray(pairs, pairs + PAIR_SIZE * view.getUint16(pairs - 8))));
    }
    at += isApple ? view.getUint32(at) : view.getUint16(at + 2);
  }
  return lists;
}

function valueOf(list: DataView, pair: number): number {
  for (let low = 0, high = Math.floor(list.byteLength / PAIR_SIZE); low < high;) {
    const middle = (low + high) >> 1;
    const found = list.getUint32(PAIR_SIZE * middle);
    if (found === pair) return list.getInt16(PAIR_SIZE * middle + 4);
    if (found < pair) low = middle + 1;
    else high = middle;
  }
  return 0;
}
