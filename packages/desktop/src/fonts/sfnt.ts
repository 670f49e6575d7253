// The container of TrueType and OpenType fonts, and the tables that both have.

import type { FaceMetrics } from './face.ts';
import { FontError } from './font-error.ts';

export interface TableRecord {
  offset: number;
  length: number;
}

/** The tables of one face, by tag. */
export type Tables = ReadonlyMap<string, Uint8Array>;

/** A computation that asks for ranges of a file. It is given fewer bytes where the file ends. */
export type Reading<T> = Generator<TableRecord, T, Uint8Array>;

const MAX_FACES = 256;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function tagAt(bytes: Uint8Array, at: number): string {
  return String.fromCharCode(...bytes.subarray(at, at + 4));
}

export function tagNumber(tag: string): number {
  return [...tag].reduce((number, letter) => (number << 8) | letter.charCodeAt(0), 0);
}

/** Where the directory of each face starts. Only a collection has more than one. */
export function* faceOffsets(): Reading<number[]> {
  const header = yield { offset: 0, length: 12 };
  if (tagAt(header, 0) !== 'ttcf') return [0];
  const count = Math.min(viewOf(header).getUint32(8), MAX_FACES);
  const offsets = viewOf(yield { offset: 12, length: 4 * count });
  return Array.from({ length: count }, (_, i) => offsets.getUint32(4 * i));
}

export function* directoryAt(offset: number): Reading<Map<string, TableRecord>> {
  const count = viewOf(yield { offset, length: 12 }).getUint16(4);
  const records = yield { offset: offset + 12, length: 16 * count };
  const view = viewOf(records);
  const directory = new Map<string, TableRecord>();
  for (let at = 0; at < 16 * count; at += 16) {
    const [tag, length] = [tagAt(records, at), view.getUint32(at + 12)];
    if (length > 0 && !directory.has(tag)) directory.set(tag, { offset: view.getUint32(at + 8), length });
  }
  return directory;
}

/** Those of the tables that a face has. */
export function* readTables(directory: Map<string, TableRecord>, tags: readonly string[]): Reading<Tables> {
  const tables = new Map<string, Uint8Array>();
  for (const tag of tags) {
    const record = directory.get(tag);
    if (record) tables.set(tag, yield record);
  }
  return tables;
}

/** A font file of these tables alone. */
export function assemble(tables: Tables): Uint8Array {
  const padded = (length: number): number => Math.ceil(length / 4) * 4;
  let offset = 12 + 16 * tables.size;
  const file = new Uint8Array([...tables.values()].reduce((size, table) => size + padded(table.length), offset));
  const view = viewOf(file);
  view.setUint32(0, 0x10000);
  view.setUint16(4, tables.size);
  [...tables.keys()].sort().forEach((tag, i) => {
    const table = tables.get(tag)!;
    view.setInt32(12 + 16 * i, tagNumber(tag));
    view.setUint32(20 + 16 * i, offset);
    view.setUint32(24 + 16 * i, table.length);
    file.set(table, offset);
    offset += padded(table.length);
  });
  return file;
}

export function requiredTable(tables: Tables, tag: string): DataView {
  const table = tables.get(tag);
  if (!table) throw new FontError(`The font has no ${tag} table`);
  return viewOf(table);
}

const USE_TYPO_METRICS = 0x80;

/** By its OS/2 table. An oblique face counts too. */
export function isItalic(os2: DataView): boolean {
  return os2.byteLength >= 64 && (os2.getUint16(62) & 0x201) !== 0;
}

export function faceMetrics(tables: Tables): FaceMetrics {
  const hhea = requiredTable(tables, 'hhea');
  const unitsPerEm = requiredTable(tables, 'head').getUint16(18);
  if (unitsPerEm === 0) throw new FontError('The font has no units');
  const lineAt = (table: DataView, at: number): number[] => [0, 2, 4].map((field) => table.getInt16(at + field));
  let line = lineAt(hhea, 4);
  const os2 = viewOf(tables.get('OS/2') ?? new Uint8Array());
  if (os2.byteLength >= 78) {
    const typographic = lineAt(os2, 68);
    if (os2.getUint16(62) & USE_TYPO_METRICS) line = typographic;
    else if (!line[0] && !line[1]) {
      line = typographic[0] || typographic[1] ? typographic : [os2.getInt16(74), -os2.getInt16(76), 0];
    }
  }
  const [ascender, descender, gap] = line;
  const glyphCount = requiredTable(tables, 'maxp').getUint16(4);
  return {
    unitsPerEm,
    ascender,
    descender,
    height: ascender - descender + gap,
    maxAdvance: hhea.getInt16(10),
    glyphCount,
  };
}

/** Looks glyphs up in the table of horizontal metrics. What a short table lacks is zero. */
export function horizontalMetrics(tables: Tables): (glyph: number) => { advance: number; bearing: number } {
  const count = requiredTable(tables, 'hhea').getUint16(34);
  const hmtx = requiredTable(tables, 'hmtx');
  const word = (at: number): number => (count > 0 && at + 2 <= hmtx.byteLength ? hmtx.getInt16(at) : 0);
  return (glyph) => ({
    advance: word(4 * Math.min(glyph, count - 1)) & 0xffff,
    bearing: word(glyph < count ? 4 * glyph + 2 : 2 * (glyph + count)),
  });
}
