import { defineRecord, type Memory } from '@tazza/heap-gc';
import type { Arena } from './arena.ts';
import { RecordView } from './record-view.ts';

/** A call takes only so many arguments. */
const UNITS_PER_CALL = 8192;

/** Unlike `TextDecoder`, this keeps lone surrogates, which Java strings may hold. */
export function fromCodeUnits(units: Uint8Array | Uint16Array): string {
  let text = '';
  for (let at = 0; at < units.length; at += UNITS_PER_CALL) {
    text += Reflect.apply(String.fromCharCode, undefined, units.subarray(at, at + UNITS_PER_CALL)) as string;
  }
  return text;
}

export function readSymbol(memory: Memory, address: number): string {
  const start = (address + 4) >>> 1;
  return fromCodeUnits(memory.u16.subarray(start, start + memory.u32[address >>> 2]));
}

/** The values of {@link Arena.newWords}. Address 0 reads as no values. */
export function readWords(memory: Memory, address: number): Uint32Array {
  const start = (address >>> 2) + 1;
  return memory.u32.subarray(start, start + memory.u32[address >>> 2]);
}

/** `String.hashCode` */
export function hashOf(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

/** Spreads a hash over a table of `capacity` entries, a power of two. */
export function firstProbe(hash: number, capacity: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (Math.clz32(capacity) + 1);
}

const Table = defineRecord(['entries', 'capacity', 'count']);
const Entry = defineRecord(['hash', 'symbol', 'value']);
const INITIAL_CAPACITY = 8;

/** A map in an arena from names to non-zero words. */
export class SymbolTable extends RecordView {
  private readonly arena: Arena;

  /** `slot` is a word that holds the table's address, or 0 to have one made. */
  constructor(arena: Arena, slot: number) {
    super(arena.memory, (arena.memory.u32[slot >>> 2] ||= arena.allocate(Table.SIZE)));
    this.arena = arena;
  }

  /** 0 if there is none. */
  get(name: string): number {
    return this.word(Table.count) === 0 ? 0 : this.memory.u32[(this.find(name, hashOf(name)) + Entry.value) >>> 2];
  }

  set(name: string, value: number): void {
    if (this.word(Table.count) * 3 >= this.word(Table.capacity) * 2) this.grow();
    const { u32 } = this.memory;
    const hash = hashOf(name);
    const entry = this.find(name, hash);
    if (u32[(entry + Entry.symbol) >>> 2] === 0) {
      u32[(entry + Entry.symbol) >>> 2] = this.arena.newSymbol(name);
      u32[(entry + Entry.hash) >>> 2] = hash;
      this.setWord(Table.count, this.word(Table.count) + 1);
    }
    u32[(entry + Entry.value) >>> 2] = value;
  }

  *entries(): Generator<[string, number]> {
    const { u32 } = this.memory;
    for (let i = 0; i < this.word(Table.capacity); i++) {
      const entry = this.word(Table.entries) + i * Entry.SIZE;
      const symbol = u32[(entry + Entry.symbol) >>> 2];
      if (symbol !== 0) yield [readSymbol(this.memory, symbol), u32[(entry + Entry.value) >>> 2]];
    }
  }

  /** The entry of `name`, or the empty one where it belongs. */
  private find(name: string | undefined, hash: number): number {
    const { u32, i32 } = this.memory;
    const capacity = this.word(Table.capacity);
    for (let index = firstProbe(hash, capacity); ; index = (index + 1) & (capacity - 1)) {
      const entry = this.word(Table.entries) + index * Entry.SIZE;
      const symbol = u32[(entry + Entry.symbol) >>> 2];
      if (symbol === 0) return entry;
      if (i32[(entry + Entry.hash) >>> 2] === hash && readSymbol(this.memory, symbol) === name) return entry;
    }
  }

  private grow(): void {
    const { u32, i32 } = this.memory;
    const old = this.word(Table.entries);
    const oldCapacity = this.word(Table.capacity);
    const capacity = Math.max(oldCapacity * 2, INITIAL_CAPACITY);
    this.setWord(Table.entries, this.arena.allocate(capacity * Entry.SIZE));
    this.setWord(Table.capacity, capacity);
    for (let entry = old; entry < old + oldCapacity * Entry.SIZE; entry += Entry.SIZE) {
      if (u32[(entry + Entry.symbol) >>> 2] === 0) continue;
      const free = this.find(undefined, i32[(entry + Entry.hash) >>> 2]);
      u32.copyWithin(free >>> 2, entry >>> 2, (entry + Entry.SIZE) >>> 2);
    }
  }
}

const Link = defineRecord(['value', 'next']);

/** Adds `value` to the front of the linked list that starts at the word `slot`. */
export function pushToList(arena: Arena, slot: number, value: number): void {
  const { u32 } = arena.memory;
  const link = arena.allocate(Link.SIZE);
  u32[(link + Link.value) >>> 2] = value;
  u32[(link + Link.next) >>> 2] = u32[slot >>> 2];
  u32[slot >>> 2] = link;
}

export function readList({ u32 }: Memory, slot: number): number[] {
  const values = [];
  for (let link = u32[slot >>> 2]; link !== 0; link = u32[(link + Link.next) >>> 2]) {
    values.push(u32[(link + Link.value) >>> 2]);
  }
  return values;
}
