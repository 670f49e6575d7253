// The attributes of code that hold offsets, moved to where their instructions now are.

import { skipElements } from '../../annotations.ts';
import { readTable, u2 } from '../../bytes.ts';
import type { CodeAttribute } from '../../code-attribute.ts';
import { ByteSink } from '../../writer/byte-sink.ts';
import type { Attributes } from '../../writer/pool-writer.ts';
import type { Handler, Listing } from './listing.ts';

/** How the original code maps to the new. */
export interface Relocation {
  listing: Listing;
  /** By position. */
  offsets: readonly number[];
  /** The new exception table. */
  handlers: readonly Handler[];
  argumentSlots: number;
}

// Kinds of target of a type annotation (JVMS 4.7.20).
const LOCAL_VARIABLE = 0x40;
const RESOURCE_VARIABLE = 0x41;
const EXCEPTION_PARAMETER = 0x42;
const CAST = 0x47;
const LAST_TARGET = 0x4b;

/** Any other attribute of the original is dropped: it may hold offsets, and nothing says where. */
export function relocateTables(code: CodeAttribute | undefined, relocation: Relocation): Attributes {
  const tables = new Map<string, number[][]>([['LineNumberTable', lineNumbers(code, relocation)]]);
  for (const { name, contents } of code?.attributes ?? []) {
    const isVariables = name === 'LocalVariableTable' || name === 'LocalVariableTypeTable';
    if (!isVariables && !/^Runtime(Inv|V)isibleTypeAnnotations$/.test(name)) continue;
    const rows = isVariables ? variables(contents, 0, 10, relocation) : typeAnnotations(contents, relocation);
    tables.set(name, (tables.get(name) ?? []).concat(rows));
  }
  const attributes: Attributes = {};
  for (const [name, rows] of tables) {
    const out = new ByteSink();
    if (rows.length > 0) attributes[name] = out.table(rows, (row) => out.append(row)).bytes;
  }
  return attributes;
}

function lineNumbers(code: CodeAttribute | undefined, { listing, offsets }: Relocation): number[][] {
  const entries = (code?.lineNumbers ?? []).map(({ start, line }) => ({
    position: listing.entryOf(start),
    start,
    line,
  }));
  for (const { fragment, start } of listing.placements) {
    for (const { position, line } of fragment.lines) entries.push({ position: start + position, start: 0x10000, line });
  }
  // Where lines have lost all their code, only the last that starts at an offset stays.
  const last = new Map<number, number>();
  const rankOf = ({ position, start }: { position: number; start: number }): number => position * 0x20000 + start;
  for (const entry of entries) {
    last.set(offsets[entry.position], Math.max(last.get(offsets[entry.position]) ?? 0, rankOf(entry)));
  }
  last.delete(offsets[offsets.length - 1]);
  return entries
    .filter((entry) => last.get(offsets[entry.position]) === rankOf(entry))
    .map(({ position, line }) => new ByteSink().u2(offsets[position]).u2(line).bytes);
}

/** A table whose rows start with a range of code and end with a slot. */
function variables(table: Uint8Array, offset: number, rowSize: number, relocation: Relocation): number[][] {
  const { listing, offsets, argumentSlots } = relocation;
  const rows = readTable(table, offset, rowSize, (at) => {
    const [start, length] = [u2(table, at), u2(table, at + 2)];
    // A parameter has its value in the code that was put before the start, too.
    const isParameter = start === 0 && u2(table, at + rowSize - 2) < argumentSlots;
    const from = isParameter ? 0 : offsets[listing.entryOf(start)];
    const to = offsets[listing.entryOf(start + length)];
    const isGone = (from === to && length > 0) || from === offsets[offsets.length - 1];
    return isGone
      ? []
      : new ByteSink()
          .u2(from)
          .u2(to - from)
          .append(table.subarray(at + 4, at + rowSize)).bytes;
  });
  // Ranges that differed may now be equal, and a JVM refuses a duplicate.
  return [...new Map(rows.filter((row) => row.length > 0).map((row) => [row.join(), row])).values()];
}

/** An annotation goes with what it was on. A JVM does not check these, so the list ends where it stops making sense. */
function typeAnnotations(table: Uint8Array, relocation: Relocation): number[][] {
  const rows: number[][] = [];
  for (let left = u2(table, 0), at = 2; left > 0 && at < table.length; left--) {
    const kind = table[at++];
    const size = targetSize(kind, u2(table, at));
    if (size === undefined) break;
    const target = relocateTarget(kind, table.subarray(at, at + size), relocation);
    const path = at + size;
    at = skipElements(table, path + 1 + 2 * table[path] + 2);
    if (target && at <= table.length) rows.push([kind, ...target, ...table.subarray(path, at)]);
  }
  return rows;
}

/** The kinds below 0x40 are those of declarations, but some versions of javac put them on code. */
function targetSize(kind: number, count: number): number | undefined {
  if (kind === LOCAL_VARIABLE || kind === RESOURCE_VARIABLE) return 2 + 6 * count;
  if (kind >= EXCEPTION_PARAMETER && kind <= LAST_TARGET) return kind >= CAST ? 3 : 2;
  return kind <= 0x01 ? 1 : [2, 2, 2, 0, 0, 0, 1, 2][kind - 0x10];
}

function relocateTarget(kind: number, target: Uint8Array, relocation: Relocation): Iterable<number> | undefined {
  const { listing, offsets, handlers } = relocation;
  const out = new ByteSink();
  if (kind < LOCAL_VARIABLE) return target;
  if (kind <= RESOURCE_VARIABLE) {
    const rows = variables(target, 0, 6, relocation);
    return rows.length > 0 ? out.table(rows, (row) => out.append(row)).bytes : undefined;
  }
  if (kind === EXCEPTION_PARAMETER) {
    const index = handlers.findIndex(({ originalIndex }) => originalIndex === u2(target, 0));
    return index < 0 ? undefined : out.u2(index).bytes;
  }
  const position = listing.kept.get(u2(target, 0));
  if (position === undefined || offsets[position] === offsets[position + 1]) return undefined;
  return out.u2(offsets[position]).append(target.subarray(2)).bytes;
}
