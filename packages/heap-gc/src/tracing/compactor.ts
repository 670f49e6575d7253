import type { Address, ObjectReference } from '../addresses.ts';
import type { CollectorContext } from '../context.ts';
import { type Kernel, WorkGang } from '../kernels/work-gang.ts';
import { LANDMARK_SHIFT } from '../kernels/mark.ts';
import { buildMove, buildUpdate } from '../kernels/relocate.ts';
import type { Range } from '../memory.ts';
import type { ObjectStarts } from '../spaces/object-starts.ts';
import { bitCount, type MarkBitmap, reserveTable } from './mark-bitmap.ts';
import { Marker } from './marker.ts';
import { Trace } from './trace.ts';

/**
 * A range whose marked objects end up side by side from `destination` on, which is not above `from`. Objects of two
 * slides may not start in the same 256 bytes.
 */
export interface Slide extends Range {
  readonly destination: number;
}

/**
 * Marking and sliding compaction, in the manner of Kermany and Petrank's Compressor. A table says where each 256 bytes
 * go and the bitmap gives the rest, so an object needs no room for a forwarding address.
 */
export class Compactor {
  private readonly context: CollectorContext;
  private readonly bitmap: MarkBitmap;
  private readonly gang: WorkGang;
  private readonly marker: Marker;
  private readonly destinations: number;
  /** Places at which the threads can share out a range. */
  private readonly landmarks: number | undefined;
  private readonly update: Kernel;
  private readonly move: Kernel;
  /** The first address that moves, the next destination, and the bytes moved. */
  private readonly words: Address;
  private firstMoved = 0;

  /** It covers what the bitmap does. `starts`, if given, is told the new place of every object. */
  constructor(context: CollectorContext, bitmap: MarkBitmap, starts?: ObjectStarts, gang = new WorkGang(context)) {
    this.context = context;
    this.bitmap = bitmap;
    this.gang = gang;
    this.destinations = reserveTable(context, bitmap.start, bitmap.end, 8);
    if (gang.isParallel) this.landmarks = reserveTable(context, bitmap.start, bitmap.end, LANDMARK_SHIFT);
    this.marker = new Marker(context, bitmap, { gang, landmarks: this.landmarks });
    this.words = gang.reserveWords();
    const tables = {
      bitmap: bitmap.bias,
      destinations: this.destinations,
      firstMoved: this.words,
      starts: starts?.bias,
    };
    gang.add((this.update = { name: 'update', build: (slice) => buildUpdate(slice, tables) }));
    gang.add((this.move = { name: 'move', build: (slice) => buildMove(slice, tables, this.words + 4) }));
  }

  /** Traces the whole heap, whose objects lie in `ranges`. */
  mark(ranges: readonly Range[]): void {
    const { context, landmarks, marker } = this;
    for (const { from, to } of ranges) {
      this.bitmap.clear(from, to);
      if (landmarks !== undefined && to > from)
        context.memory.u32.fill(0, landmarks + (from >>> LANDMARK_SHIFT), landmarks + (to >>> LANDMARK_SHIFT) + 1);
    }
    marker.begin(new Trace(context, 'whole')).run(marker);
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
  compact(allSlides: readonly Slide[]): number {
    const { gang, words } = this;
    const { memory } = this.context;
    const slides = allSlides.filter(({ from, to }) => to > from);
    this.firstMoved = 2 ** 32 - 1;
    for (const slide of slides) this.plan(slide);
    memory.setWords(words, 0, [this.firstMoved, 0, 0]);
    this.context.updateRoots((object) => this.forward(object));
    for (const slide of slides.toReversed()) this.shareOut(slide);
    gang.drain(this.update);
    for (const { from, to, destination } of slides) {
      memory.setWord(words, 4, destination);
      gang.push(from, to);
      gang.advance(this.move, Infinity);
    }
    return memory.word(words, 8);
  }

  private shareOut({ from, to }: Range): void {
    const { gang, landmarks } = this;
    let end = to;
    for (let part = to >>> LANDMARK_SHIFT; landmarks !== undefined && part > from >>> LANDMARK_SHIFT; part--) {
      const object = this.context.memory.u32[landmarks + part];
      if (object === 0 || object >= end) continue;
      gang.push(object, end);
      end = object;
    }
    gang.push(from, end);
  }

  private forward(object: ObjectReference): ObjectReference {
    if (object < this.firstMoved) return object;
    const { i32 } = this.context.memory;
    const word = object >>> 8;
    const before = bitCount(i32[this.bitmap.bias + word] & ~(-1 << (object >>> 3)));
    return ((i32[this.destinations + word] + 8 * before) >>> 0) as ObjectReference;
  }

  private plan({ from, to, destination }: Slide): void {
    const { destinations } = this;
    const { i32 } = this.context.memory;
    const bits = this.bitmap.bias;
    const firstMoved = destination === from ? this.bitmap.nextUnmarked(from, to) : from;
    if (firstMoved < to) this.firstMoved = Math.min(this.firstMoved, firstMoved);
    let next = (destination - 8 * bitCount(i32[bits + (from >>> 8)] & ~(-1 << (from >>> 3)))) | 0;
    for (let word = from >>> 8, last = (to - 8) >>> 8; word <= last; word++) {
      const marks = i32[bits + word];
      // An entry that nothing will read is left alone, so that its page stays untouched.
      if (marks === 0) continue;
      i32[destinations + word] = next;
      next = (next + (marks === -1 ? 256 : 8 * bitCount(marks))) | 0;
    }
  }
}
