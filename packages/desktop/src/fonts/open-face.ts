import { CFF_TABLES, CffFace } from './cff-face.ts';
import type { Face } from './face.ts';
import { FontError } from './font-error.ts';
import type { HarfBuzz } from './harfbuzz.ts';
import { directoryAt, faceOffsets, type Reading, readTables } from './sfnt.ts';
import { TRUETYPE_TABLES, TrueTypeFace } from './truetype/truetype-face.ts';
import type { GlyphList } from './type1/glyph-names.ts';
import { Type1Face } from './type1/type1-face.ts';

const COMMON_TABLES = ['cmap', 'head', 'hhea', 'hmtx', 'maxp', 'OS/2'];

/** A face of a TrueType or OpenType file. Only the tables that scaling needs are read. */
export function* openFace(index: number, harfBuzz: HarfBuzz): Reading<Face> {
  const offset = (yield* faceOffsets()).at(index);
  if (offset === undefined) throw new FontError('The collection has no such face');
  const directory = yield* directoryAt(offset);
  if (directory.has('glyf'))
    return new TrueTypeFace(yield* readTables(directory, [...COMMON_TABLES, ...TRUETYPE_TABLES]));
  if (!CFF_TABLES.some((tag) => directory.has(tag))) throw new FontError('The font has no outlines');
  return new CffFace(yield* readTables(directory, [...COMMON_TABLES, ...CFF_TABLES]), harfBuzz);
}

export function* openType1Face(glyphList: GlyphList): Reading<Face> {
  return new Type1Face(yield { offset: 0, length: Infinity }, glyphList);
}
