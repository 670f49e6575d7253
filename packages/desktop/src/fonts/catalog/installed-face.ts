// What choosing among fonts needs to know of each, from a few small tables.

import { eachRange } from '../cmap.ts';
import {
  directoryAt,
  faceOffsets,
  isItalic,
  type Reading,
  readTables,
  requiredTable,
  type TableRecord,
} from '../sfnt.ts';
import { familyKey } from './fontconfig.ts';

export interface InstalledFace {
  path: string;
  family: string;
  /** As `familyKey` gives them: its family, and the one that also has its other weights and widths. */
  keys: [string, string];
  style: string;
  fullName: string;
  /** Its family and full names in every language, in lower case, and which of the two each is. */
  names: Map<string, 'family' | 'fullName'>;
  /** The classes of the OS/2 table: 400 and 5 are normal. */
  weight: number;
  width: number;
  isItalic: boolean;
  isOblique: boolean;
  /** Whether only Apple's tables, which this HarfBuzz lacks, say how to shape it. */
  needsAat: boolean;
  cmap: TableRecord;
}

// The numbers of names.
const FAMILY = 1;
const STYLE = 2;
const FULL_NAME = 4;
const TYPOGRAPHIC_FAMILY = 16;

const MACINTOSH = 1;
const WINDOWS = 3;
const US_ENGLISH = 0x409;
const MAX_NAMES = 256;

/** Those of a file's faces that have outlines, characters and names. */
export function* describeFaces(path: string): Reading<InstalledFace[]> {
  const faces: InstalledFace[] = [];
  for (const offset of yield* faceOffsets()) {
    const directory = yield* directoryAt(offset);
    const cmap = directory.get('cmap');
    if (!cmap || !['glyf', 'CFF ', 'CFF2'].some((tag) => directory.has(tag))) continue;
    const tables = yield* readTables(directory, ['name', directory.has('OS/2') ? 'OS/2' : 'head']);
    const { english, names } = readNames(requiredTable(tables, 'name'));
    const [family, fullName] = [english.get(FAMILY), english.get(FULL_NAME)];
    if (!family || !fullName) continue;
    const style = english.get(STYLE) ?? '';
    const keys: InstalledFace['keys'] = [familyKey(family), familyKey(english.get(TYPOGRAPHIC_FAMILY) ?? family)];
    const needsAat = directory.has('morx') && !directory.has('GSUB');
    const face = { path, needsAat, family, keys, style, fullName, names, cmap, isOblique: /oblique/i.test(style) };
    if (tables.has('OS/2')) {
      const os2 = requiredTable(tables, 'OS/2');
      faces.push({
        ...face,
        weight: os2.getUint16(4),
        width: os2.getUint16(6),
        isItalic: isItalic(os2),
      });
    } else {
      const macStyle = requiredTable(tables, 'head').getUint16(44);
      faces.push({ ...face, weight: macStyle & 1 ? 700 : 400, width: 5, isItalic: (macStyle & 2) !== 0 });
    }
  }
  return faces;
}

function readNames(table: DataView): { english: Map<number, string>; names: InstalledFace['names'] } {
  const english = new Map<number, string>();
  const names: InstalledFace['names'] = new Map();
  const strings = table.getUint16(4);
  let decoded = 0;
  for (let at = 6, end = at + 12 * table.getUint16(2); at < end && decoded < MAX_NAMES; at += 12) {
    const [platform, language, id] = [table.getUint16(at), table.getUint16(at + 4), table.getUint16(at + 6)];
    if (id !== FAMILY && id !== STYLE && id !== FULL_NAME && id !== TYPOGRAPHIC_FAMILY) continue;
    if (platform !== WINDOWS && (platform !== MACINTOSH || language !== 0)) continue;
    const [length, start] = [Math.min(table.getUint16(at + 8), 256), strings + table.getUint16(at + 10)];
    decoded++;
    let name = '';
    for (let i = start; i < start + length; i += platform === WINDOWS ? 2 : 1) {
      name += String.fromCharCode(platform === WINDOWS ? table.getUint16(i) : table.getUint8(i));
    }
    if (!english.has(id) || language === US_ENGLISH) english.set(id, name);
    if (id === FAMILY) names.set(name.toLowerCase(), 'family');
    else if (id === FULL_NAME && !names.has(name.toLowerCase())) names.set(name.toLowerCase(), 'fullName');
  }
  return { english, names };
}

/** The characters that a face has, as pairs of a first and a last, in order. */
export function* readCharacters(face: InstalledFace): Reading<number[]> {
  const ranges: number[] = [];
  eachRange(yield face.cmap, (first, last) => ranges.push(first, last));
  return ranges;
}
