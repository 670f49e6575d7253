// Reads `JPEGQTable` and `JPEGHuffmanTable`.
import { Header, type ObjectReference } from '@tazza/heap-gc';
import type { Runtime } from '@tazza/runtime';
import { AC, type HuffmanTable, TABLE_SLOTS } from './format.ts';

function lowBytesOf({ memory, objects }: Runtime, shorts: ObjectReference): Uint8Array {
  return Uint8Array.from({ length: objects.length(shorts) }, (_, at) => memory.u8[shorts + Header.elements + 2 * at]);
}

export function quantizationTable({ objects }: Runtime, table: ObjectReference): Uint16Array {
  return Uint16Array.from(objects.ints(objects.getReference(table, 'qTable')));
}

export function huffmanTable(vm: Runtime, table: ObjectReference): HuffmanTable {
  const counts = new Uint8Array(16);
  counts.set(lowBytesOf(vm, vm.objects.getReference(table, 'lengths')));
  return { counts, symbols: lowBytesOf(vm, vm.objects.getReference(table, 'values')) };
}

function slotsOf(vm: Runtime, tables: ObjectReference): [number, ObjectReference][] {
  const all = tables === 0 ? [] : vm.objects.elements(tables);
  return [...all.slice(0, TABLE_SLOTS).entries()].filter(([, table]) => table !== 0);
}

export function quantizationTables(vm: Runtime, tables: ObjectReference): [number, Uint16Array][] {
  return slotsOf(vm, tables).map(([slot, table]) => [slot, quantizationTable(vm, table)]);
}

export function huffmanTables(vm: Runtime, dc: ObjectReference, ac: ObjectReference): [number, HuffmanTable][] {
  return [
    ...slotsOf(vm, dc).map(([slot, table]): [number, HuffmanTable] => [slot, huffmanTable(vm, table)]),
    ...slotsOf(vm, ac).map(([slot, table]): [number, HuffmanTable] => [AC | slot, huffmanTable(vm, table)]),
  ];
}
