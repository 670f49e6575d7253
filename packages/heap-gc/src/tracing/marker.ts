import { forEachStrongReference, Header, Shape, ShapeKind, sizeOf } from '../layout.ts';
import type { Memory } from '../memory.ts';
import type { MarkBitmap } from './mark-bitmap.ts';
import type { Trace, Tracer } from './trace.ts';
import { Worklist } from './worklist.ts';

const { kind: KIND, size: SIZE, reached: REACHED } = Shape;
const { referenceCount: REFERENCE_COUNT, referenceOffsets: REFERENCE_OFFSETS } = Shape;
/** A longer array is scanned in pieces, so that a slice stays short and another thread can take a share. */
const ARRAY_PIECE = 2048;
const DRAIN_SLICE = 1 << 20;

/** Marks depth first, all at once or in slices. It moves nothing. */
export class Marker implements Tracer {
  /** Objects that were unmarked when a slot led to them. */
  readonly objects = new Worklist();
  /** The starts and ends of pieces of arrays. */
  readonly pieces = new Worklist();
  /** Marked reference objects that the trace has yet to hear of. */
  readonly references = new Worklist();
  /** Objects from here up count as alive, and are not scanned. */
  limit = 2 ** 32;
  /** Absent on a worker thread, which passes `references` on instead. */
  trace: Trace | undefined;
  protected readonly memory: Memory;
  protected readonly bitmap: MarkBitmap;

  constructor(memory: Memory, bitmap: MarkBitmap) {
    this.memory = memory;
    this.bitmap = bitmap;
  }

  /** Drops what is left of an earlier trace. */
  begin(trace: Trace, limit = 2 ** 32): Trace {
    this.objects.length = this.pieces.length = this.references.length = 0;
    this.limit = limit;
    return (this.trace = trace);
  }

  readonly visit = (slot: number): void => this.shade(this.memory.u32[slot >>> 2]);

  shade(object: number): void {
    if (object !== 0 && object < this.limit && !this.bitmap.isMarked(object)) this.objects.push(object);
  }

  survivor(object: number): number {
    return object >= this.limit || this.bitmap.isMarked(object) ? object : 0;
  }

  get isDrained(): boolean {
    return this.objects.length === 0 && this.pieces.length === 0;
  }

  drain(): void {
    do this.advance(DRAIN_SLICE);
    while (!this.isDrained);
  }

  /** Scans about `bytes` of objects. */
  advance(bytes: number): void {
    for (let left = bytes; left > 0 && !this.isDrained;)
      left = this.objects.length > 0 ? this.scanObjects(left) : left - this.scanPiece();
    const { trace, references } = this;
    if (trace !== undefined) while (references.length > 0) trace.discover(references.pop(), this.visit);
  }

  /** Marks an object. Returns false if it was marked already. */
  protected claim(object: number, size: number): boolean {
    if (this.bitmap.isMarked(object)) return false;
    this.bitmap.mark(object, size);
    return true;
  }

  private scanObjects(bytes: number): number {
    const { memory, objects } = this;
    const { u32 } = memory;
    let left = bytes;
    while (objects.length > 0 && left > 0) {
      const object = objects.pop();
      const shape = u32[object >>> 2];
      const kind = u32[(shape + KIND) >>> 2];
      const size = kind === ShapeKind.Instance ? u32[(shape + SIZE) >>> 2] : sizeOf(memory, object);
      if (!this.claim(object, size)) continue;
      // Storing every time would make the cache line bounce between threads.
      if (u32[(shape + REACHED) >>> 2] === 0) u32[(shape + REACHED) >>> 2] = 1;
      left -= size < 64 ? size : 64;
      if (kind === ShapeKind.Instance) {
        const first = u32[(shape + REFERENCE_OFFSETS) >>> 2] >>> 2;
        for (let i = first + u32[(shape + REFERENCE_COUNT) >>> 2] - 1; i >= first; i--)
          this.shade(u32[(object + u32[i]) >>> 2]);
      } else if (kind === ShapeKind.ReferenceArray) {
        const elements = object + Header.elements;
        left -= this.scanSlots(elements, elements + 4 * u32[(object + Header.length) >>> 2]);
      } else if (kind !== ShapeKind.PrimitiveArray) {
        forEachStrongReference(memory, object, this.visit);
        if (kind !== ShapeKind.Extended) this.references.push(object);
      }
    }
    return left;
  }

  private scanPiece(): number {
    const end = this.pieces.pop();
    return this.scanSlots(this.pieces.pop(), end);
  }

  private scanSlots(from: number, to: number): number {
    const { u32 } = this.memory;
    let end = to;
    while (end - from > ARRAY_PIECE) {
      const middle = from + ((end - from) >>> 3) * 4;
      this.pieces.push(middle);
      this.pieces.push(end);
      end = middle;
    }
    for (let i = (end >>> 2) - 1, first = from >>> 2; i >= first; i--) this.shade(u32[i]);
    return end - from;
  }
}
