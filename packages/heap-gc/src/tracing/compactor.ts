import type { CollectorContext } from '../context.ts';
import { forEachReference, Header, Shape, ShapeKind, sizeOf } from '../layout.ts';
import type { Memory } from '../memory.ts';
import type { ObjectStarts } from '../spaces/object-starts.ts';
import { bitCount, type MarkBitmap } from './mark-bitmap.ts';

const { kind: KIND, size: SIZE, referenceCount: REFERENCE_COUNT, referenceOffsets: REFERENCE_OFFSETS } = Shape;

export interface Range {
  readonly from: number;
  readonly to: number;
}

/** A range whose marked objects end up side by side from `destination` on, which is not above `from`. */
export interface Slide extends Range {
  readonly destination: number;
}

/**
 * Sliding compaction in the manner of Kermany and Petrank's Compressor. A table says where each 256 bytes go and the
 * bitmap gives the rest, so an object needs no room for a forwarding address.
 */
export class Compactor {
  /** Where the table is: see `reserveTable`. */
  readonly bias: number;
  /** Nothing below this address moves. */
  firstMoved = 0;
  private readonly memory: Memory;
  private readonly bitmap: MarkBitmap;
  private readonly starts: ObjectStarts | undefined;

  /** `starts`, if given, is told the new place of every object. */
  constructor(memory: Memory, bitmap: MarkBitmap, bias: number, starts?: ObjectStarts) {
    this.memory = memory;
    this.bitmap = bitmap;
    this.bias = bias;
    this.starts = starts;
  }

  /** Lines up the marked objects of ascending ranges from `destination` on. Also gives where they will end. */
  pack(ranges: readonly Range[], destination: number): { slides: Slide[]; top: number } {
    let top = destination;
    const slides = ranges.map(({ from, to }) => {
      const slide = { from, to, destination: top };
      top += this.bitmap.markedBytes(from, to);
      return slide;
    });
    return { slides, top };
  }

  /** Moves the marked objects and updates every reference. The slides ascend. Returns the bytes moved. */
  compact(context: CollectorContext, slides: readonly Slide[]): number {
    this.firstMoved = 2 ** 32;
    for (const slide of slides) this.plan(slide);
    context.updateRoots((object) => this.forward(object));
    this.updateAll(slides);
    return slides.reduce((moved, slide) => moved + this.move(slide), 0);
  }

  /** Updates the slots of the marked objects that start in a range. `from` is not inside an object. */
  update(from: number, to: number): void {
    const { memory, bitmap, starts } = this;
    const { u32 } = memory;
    let object = bitmap.nextMarked(from, to);
    while (object < to) {
      const shape = u32[object >>> 2];
      const kind = u32[(shape + KIND) >>> 2];
      const size = kind === ShapeKind.Instance ? u32[(shape + SIZE) >>> 2] : sizeOf(memory, object);
      if (kind === ShapeKind.Instance) {
        const first = u32[(shape + REFERENCE_OFFSETS) >>> 2] >>> 2;
        for (let i = first, end = first + u32[(shape + REFERENCE_COUNT) >>> 2]; i < end; i++)
          this.updateSlot(object + u32[i]);
      } else if (kind === ShapeKind.ReferenceArray) {
        const elements = object + Header.elements;
        for (let i = 0, length = u32[(object + Header.length) >>> 2]; i < length; i++)
          this.updateSlot(elements + 4 * i);
      } else if (kind !== ShapeKind.PrimitiveArray) {
        forEachReference(memory, object, this.visit);
      }
      starts?.record(this.forward(object), size);
      object += size;
      if (!bitmap.isMarked(object)) object = bitmap.nextMarked(object, to);
    }
  }

  protected updateAll(slides: readonly Slide[]): void {
    for (const { from, to } of slides) this.update(from, to);
  }

  private forward(object: number): number {
    if (object < this.firstMoved) return object;
    const { i32 } = this.memory;
    const word = object >>> 8;
    return (i32[this.bias + word] + 8 * bitCount(i32[this.bitmap.bias + word] & ~(-1 << (object >>> 3)))) >>> 0;
  }

  private updateSlot(slot: number): void {
    const { u32 } = this.memory;
    const object = u32[slot >>> 2];
    if (object >= this.firstMoved) u32[slot >>> 2] = this.forward(object);
  }

  private readonly visit = (slot: number): void => this.updateSlot(slot);

  private plan({ from, to, destination }: Slide): void {
    if (to <= from) return;
    const { i32 } = this.memory;
    const bits = this.bitmap.bias;
    const firstMoved = destination === from ? this.bitmap.nextUnmarked(from, to) : from;
    if (firstMoved < to) this.firstMoved = Math.min(this.firstMoved, firstMoved);
    let next = (destination - 8 * bitCount(i32[bits + (from >>> 8)] & ~(-1 << (from >>> 3)))) | 0;
    for (let word = from >>> 8, last = (to - 8) >>> 8; word <= last; word++) {
      i32[this.bias + word] = next;
      next = (next + 8 * bitCount(i32[bits + word])) | 0;
    }
  }

  private move({ from, to, destination }: Slide): number {
    const { bitmap } = this;
    const { i32 } = this.memory;
    let moved = 0;
    let next = destination;
    for (let run = bitmap.nextMarked(from, to); run < to;) {
      const end = bitmap.nextUnmarked(run, to);
      if (next !== run) {
        if (end - run > 128) i32.copyWithin(next >>> 2, run >>> 2, end >>> 2);
        else for (let i = run >>> 2, j = next >>> 2; i < end >>> 2; i++, j++) i32[j] = i32[i];
        moved += end - run;
      }
      next += end - run;
      run = bitmap.nextMarked(end, to);
    }
    return moved;
  }
}
