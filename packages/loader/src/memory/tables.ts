import { type Address, defineRecord, type Memory } from '@tazza/heap-gc';
import type { Arena } from './arena.ts';
import { readAddress, readRecord, RecordView } from './record-view.ts';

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

/** The text of {@link Arena.newSymbol}. */
export function readSymbol(memory: Memory, address: Address): string {
  const start = (address + 4) >>> 1;
  return fromCodeUnits(memory.u16.subarray(start, start + memory.word(address)));
}

/** The values of {@link Arena.newWords}. Address 0 reads as no values. */
export function readWords(memory: Memory, address: Address): Uint32Array {
  const start = (address >>> 2) + 1;
  return memory.u32.subarray(start, start + memory.word(address));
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
export class SymbolTable<Value extends number = number> extends RecordView {
  private readonly arena: Arena;

  /** `home` is a word that holds the table's address, or 0 to have one made. */
  constructor(arena: Arena, home: Address) {
    super(arena.memory, readRecord(arena.memory, home) || arena.allocateRecord(Table.SIZE));
    arena.memory.setWord(home, 0, this.address);
    this.arena = arena;
  }

  /** 0 if there is none. */
  get(name: string): Value | 0 {
    return this.word(Table.count) === 0 ? 0 : (this.memory.word(this.find(name, hashOf(name)), Entry.value) as Value);
  }

  set(name: string, value: Value): void {
    if (this.word(Table.count) * 3 >= this.word(Table.capacity) * 2) this.grow();
    const { memory } = this;
    const hash = hashOf(name);
    const entry = this.find(name, hash);
    if (memory.word(entry, Entry.symbol) === 0) {
      memory.setWord(entry, Entry.symbol, this.arena.newSymbol(name));
      memory.setWord(entry, Entry.hash, hash);
      this.setWord(Table.count, this.word(Table.count) + 1);
    }
    memory.setWord(entry, Entry.value, value);
  }

  *entries(): Generator<[string, Value]> {
    const { memory } = this;
    for (let index = 0; index < this.word(Table.capacity); index++) {
      const entry = entryAt(this.addressIn(Table.entries), index);
      const symbol = readAddress(memory, entry, Entry.symbol);
      if (symbol !== 0) yield [readSymbol(memory, symbol), memory.word(entry, Entry.value) as Value];
    }
  }

  /** The entry of `name`, or the empty one where it belongs. */
  private find(name: string | undefined, hash: number): Address {
    const { memory } = this;
    const capacity = this.word(Table.capacity);
    const entries = this.addressIn(Table.entries);
    for (let index = firstProbe(hash, capacity); ; index = (index + 1) & (capacity - 1)) {
      const entry = entryAt(entries, index);
      const symbol = readAddress(memory, entry, Entry.symbol);
      if (symbol === 0) return entry;
      if ((memory.word(entry, Entry.hash) | 0) === hash && readSymbol(memory, symbol) === name) return entry;
    }
  }

  private grow(): void {
    const { memory } = this;
    const old = this.addressIn(Table.entries);
    const oldCapacity = this.word(Table.capacity);
    const capacity = Math.max(oldCapacity * 2, INITIAL_CAPACITY);
    this.setWord(Table.entries, this.arena.allocate(capacity * Entry.SIZE));
    this.setWord(Table.capacity, capacity);
    for (let index = 0; index < oldCapacity; index++) {
      const entry = entryAt(old, index);
      if (memory.word(entry, Entry.symbol) === 0) continue;
      memory.u8.copyWithin(this.find(undefined, memory.word(entry, Entry.hash) | 0), entry, entry + Entry.SIZE);
    }
  }
}

function entryAt(entries: Address, index: number): Address {
  return (entries + index * Entry.SIZE) as Address;
}

const Link = defineRecord(['value', 'next']);

/** Adds `value` to the front of the linked list that starts at the word `head`. */
export function pushToList(arena: Arena, head: Address, value: number): void {
  const { memory } = arena;
  const link = arena.allocate(Link.SIZE);
  memory.setWord(link, Link.value, value);
  memory.setWord(link, Link.next, memory.word(head));
  memory.setWord(head, 0, link);
}

export function readList(memory: Memory, head: Address): number[] {
  const values = [];
  for (let link = readAddress(memory, head); link !== 0; link = readAddress(memory, link, Link.next)) {
    values.push(memory.word(link, Link.value));
  }
  return values;
}
