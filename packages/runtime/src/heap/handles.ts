import { langError, type NativeMemory } from '@tazza/loader';
import type { JavaThread } from '../threads/thread.ts';

const CHUNK_BYTES = 1024;

/** Keeps an object alive, and follows it when it moves. */
export class Handle {
  readonly slot: number;
  private readonly u32: Uint32Array;

  constructor(u32: Uint32Array, slot: number) {
    this.u32 = u32;
    this.slot = slot;
  }

  get object(): number {
    return this.u32[this.slot >>> 2];
  }

  set object(object: number) {
    this.u32[this.slot >>> 2] = object;
  }
}

/** The root slots behind handles. No handle survives a snapshot. */
export class Handles {
  private readonly native: NativeMemory;
  private readonly u32: Uint32Array;
  private readonly chunks: number[] = [];
  private readonly freeSlots: number[] = [];

  constructor(native: NativeMemory) {
    this.native = native;
    this.u32 = native.memory.u32;
  }

  /** It lasts until the native or task that made it ends. */
  local(thread: JavaThread, object: number): Handle {
    const handle = this.global(object);
    thread.handles.push(handle.slot);
    return handle;
  }

  /** It lasts until {@link free}. */
  global(object: number): Handle {
    if (this.freeSlots.length === 0) this.grow();
    const handle = new Handle(this.u32, this.freeSlots.pop() as number);
    handle.object = object;
    return handle;
  }

  free(slot: number): void {
    this.u32[slot >>> 2] = 0;
    this.freeSlots.push(slot);
  }

  /** Frees the thread's local handles, but for the first `mark`. */
  release({ handles }: JavaThread, mark: number): void {
    while (handles.length > mark) this.free(handles.pop() as number);
  }

  visit(visit: (slot: number) => void): void {
    for (const chunk of this.chunks) {
      for (let slot = chunk; slot < chunk + CHUNK_BYTES; slot += 4) if (this.u32[slot >>> 2] !== 0) visit(slot);
    }
  }

  private grow(): void {
    const chunk = this.native.allocateZeroed(CHUNK_BYTES);
    if (chunk === 0) throw langError('OutOfMemoryError', 'no memory for a handle');
    this.chunks.push(chunk);
    for (let slot = chunk; slot < chunk + CHUNK_BYTES; slot += 4) this.freeSlots.push(slot);
  }
}
