import { type Address, type ObjectReference, type Slot, slotAt } from '@tazza/heap-gc';
import { langError, type NativeMemory } from '@tazza/loader';
import type { JavaThread } from '../threads/thread.ts';

const CHUNK_BYTES = 1024;

/** Keeps an object alive, and follows it when it moves. */
export class Handle {
  readonly slot: Slot;
  private readonly u32: Uint32Array;

  constructor(u32: Uint32Array, slot: Slot) {
    this.u32 = u32;
    this.slot = slot;
  }

  get object(): ObjectReference {
    return this.u32[this.slot >>> 2] as ObjectReference;
  }

  set object(object: ObjectReference) {
    this.u32[this.slot >>> 2] = object;
  }
}

/** The root slots behind handles. No handle survives a snapshot. */
export class Handles {
  private readonly native: NativeMemory;
  private readonly u32: Uint32Array;
  private readonly chunks: Address[] = [];
  private readonly freeSlots: Slot[] = [];

  constructor(native: NativeMemory) {
    this.native = native;
    this.u32 = native.memory.u32;
  }

  /** It lasts until the native or task that made it ends. */
  local(thread: JavaThread, object: ObjectReference): Handle {
    const handle = this.global(object);
    thread.handles.push(handle.slot);
    return handle;
  }

  /** It lasts until {@link free}. */
  global(object: ObjectReference): Handle {
    if (this.freeSlots.length === 0) this.grow();
    const handle = new Handle(this.u32, this.freeSlots.pop() as Slot);
    handle.object = object;
    return handle;
  }

  free(slot: Slot): void {
    this.u32[slot >>> 2] = 0;
    this.freeSlots.push(slot);
  }

  /** Frees the thread's local handles, but for the first `mark`. */
  release({ handles }: JavaThread, mark: number): void {
    while (handles.length > mark) this.free(handles.pop() as Slot);
  }

  visit(visit: (slot: Slot) => void): void {
    for (const chunk of this.chunks) {
      for (let at = 0; at < CHUNK_BYTES; at += 4) if (this.u32[(chunk + at) >>> 2] !== 0) visit(slotAt(chunk, at));
    }
  }

  private grow(): void {
    const chunk = this.native.allocateZeroed(CHUNK_BYTES);
    if (chunk === 0) throw langError('OutOfMemoryError', 'no memory for a handle');
    this.chunks.push(chunk);
    for (let at = 0; at < CHUNK_BYTES; at += 4) this.freeSlots.push(slotAt(chunk, at));
  }
}
