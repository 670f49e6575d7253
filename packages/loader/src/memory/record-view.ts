import type { Address, Memory, RecordAddress, Slot } from '@tazza/heap-gc';

/** A TypeScript face on a record of 32-bit words. The record is the truth; a view can be rebuilt from it. */
export class RecordView {
  readonly memory: Memory;
  readonly address: RecordAddress;

  constructor(memory: Memory, address: RecordAddress) {
    this.memory = memory;
    this.address = address;
  }

  word(offset: number): number {
    return this.memory.u32[(this.address + offset) >>> 2];
  }

  setWord(offset: number, value: number): void {
    this.memory.u32[(this.address + offset) >>> 2] = value;
  }

  /** The record that the word at `offset` points to. */
  recordIn(offset: number): RecordAddress {
    return this.word(offset) as RecordAddress;
  }

  /** The bytes that the word at `offset` points to. */
  addressIn(offset: number): Address {
    return this.word(offset) as Address;
  }

  /** The root that the word at `offset` points to. */
  slotIn(offset: number): Slot {
    return this.word(offset) as Slot;
  }

  /** Where the word at `offset` itself lies. */
  addressOfWord(offset: number): Address {
    return (this.address + offset) as Address;
  }
}

/** The record that a word of some other record or block points to, where no view is at hand. */
export function readRecord(memory: Memory, base: Address | RecordAddress, offset = 0): RecordAddress {
  return memory.word(base, offset) as RecordAddress;
}

/** As {@link readRecord}, for a word that points to plain bytes. */
export function readAddress(memory: Memory, base: Address | RecordAddress, offset = 0): Address {
  return memory.word(base, offset) as Address;
}
