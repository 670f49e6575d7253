import type { Memory } from '@tazza/heap-gc';

/** A TypeScript face on a record of 32-bit words. The record is the truth; a view can be rebuilt from it. */
export class RecordView {
  readonly memory: Memory;
  readonly address: number;

  constructor(memory: Memory, address: number) {
    this.memory = memory;
    this.address = address;
  }

  word(offset: number): number {
    return this.memory.u32[(this.address + offset) >>> 2];
  }

  setWord(offset: number, value: number): void {
    this.memory.u32[(this.address + offset) >>> 2] = value;
  }
}
