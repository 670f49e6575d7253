import { defineRecord } from '@tazza/heap-gc';
import { langError } from '../errors.ts';
import type { NativeMemory } from './native-memory.ts';
import { RecordView } from './record-view.ts';

export const ArenaRecord = defineRecord(['cursor', 'limit', 'chunks', 'committed', 'rootBlocks']);
const RootBlock = defineRecord(['next', 'count', 'capacity']);
const CHUNK_HEADER = 8;
const SMALLEST_CHUNK = 1024;
const LARGEST_CHUNK = 64 * 1024;
const SMALLEST_ROOT_BLOCK = 8;
const LARGEST_ROOT_BLOCK = 512;

/** Zeroed metadata and root slots that are freed all at once, when their class loader dies. */
export class Arena extends RecordView {
  private readonly native: NativeMemory;
  private readonly onCommit: (bytes: number) => void;

  /** `onCommit` hears of each change in the memory that the arena holds. */
  constructor(native: NativeMemory, address: number, onCommit: (bytes: number) => void) {
    super(native.memory, address);
    this.native = native;
    this.onCommit = onCommit;
  }

  allocate(bytes: number): number {
    const size = (bytes + 7) & ~7;
    const cursor = this.word(ArenaRecord.cursor);
    if (cursor !== 0 && cursor + size <= this.word(ArenaRecord.limit)) {
      this.setWord(ArenaRecord.cursor, cursor + size);
      return cursor;
    }
    const usual = Math.min(Math.max(this.word(ArenaRecord.committed) >>> 1, SMALLEST_CHUNK), LARGEST_CHUNK) & ~7;
    if (size > usual / 4) return this.newChunk(size);
    const start = this.newChunk(usual);
    this.setWord(ArenaRecord.cursor, start + size);
    this.setWord(ArenaRecord.limit, start + usual);
    return start;
  }

  newWords(values: readonly number[]): number {
    const address = this.allocate(4 + values.length * 4);
    this.memory.u32[address >>> 2] = values.length;
    this.memory.u32.set(values, (address >>> 2) + 1);
    return address;
  }

  /** Text as a length and UTF-16 units. Read it with {@link readSymbol}. */
  newSymbol(text: string): number {
    const address = this.allocate(4 + text.length * 2);
    const { u16, u32 } = this.memory;
    u32[address >>> 2] = text.length;
    for (let i = 0, at = (address + 4) >>> 1; i < text.length; i++) u16[at + i] = text.charCodeAt(i);
    return address;
  }

  /** The address of a word that keeps `object` alive and follows it when it moves. */
  newRoot(object: number): number {
    const { u32 } = this.memory;
    let block = this.word(ArenaRecord.rootBlocks);
    const capacity = u32[(block + RootBlock.capacity) >>> 2];
    if (block === 0 || u32[(block + RootBlock.count) >>> 2] === capacity) {
      const next = block;
      const larger = next === 0 ? SMALLEST_ROOT_BLOCK : Math.min(capacity * 2, LARGEST_ROOT_BLOCK);
      block = this.allocate(RootBlock.SIZE + larger * 4);
      u32[(block + RootBlock.next) >>> 2] = next;
      u32[(block + RootBlock.capacity) >>> 2] = larger;
      this.setWord(ArenaRecord.rootBlocks, block);
    }
    const slot = block + RootBlock.SIZE + u32[(block + RootBlock.count) >>> 2]++ * 4;
    u32[slot >>> 2] = object;
    return slot;
  }

  visitRoots(visit: (slot: number) => void): void {
    const { u32 } = this.memory;
    for (let block = this.word(ArenaRecord.rootBlocks); block !== 0; block = u32[(block + RootBlock.next) >>> 2]) {
      const end = block + RootBlock.SIZE + u32[(block + RootBlock.count) >>> 2] * 4;
      for (let slot = block + RootBlock.SIZE; slot < end; slot += 4) visit(slot);
    }
  }

  free(): void {
    this.onCommit(-this.word(ArenaRecord.committed));
    for (let chunk = this.word(ArenaRecord.chunks); chunk !== 0;) {
      const next = this.memory.u32[chunk >>> 2];
      this.native.free(chunk);
      chunk = next;
    }
  }

  private newChunk(size: number): number {
    const chunk = this.native.allocateZeroed(CHUNK_HEADER + size);
    if (chunk === 0) throw langError('OutOfMemoryError', 'Metaspace');
    this.memory.u32[chunk >>> 2] = this.word(ArenaRecord.chunks);
    this.setWord(ArenaRecord.chunks, chunk);
    this.setWord(ArenaRecord.committed, this.word(ArenaRecord.committed) + size);
    this.onCommit(size);
    return chunk + CHUNK_HEADER;
  }
}
