import type { Address } from '../addresses.ts';
import type { CollectorContext } from '../context.ts';
import { MAX_INSTANCE_BYTES } from '../layout.ts';
import { type TakenRange, without } from '../outline.ts';
import { CopyBuffer } from '../tracing/evacuator.ts';
import { clamp, KiB } from '../units.ts';
import type { CardTable } from './card-table.ts';
import { FreeList } from './free-list.ts';

/** Smaller holes wait for a neighbour to die. */
const MIN_HOLE = 64;
/** Copying may write a little past the last object. */
const COPY_MARGIN = 64 * KiB;

/** An old generation that can be walked object by object. It fills the holes that a sweep has left, and then grows. */
export class OldSpace {
  readonly start: Address;
  /** The end of the last object. */
  top: number;
  /** The free bytes that a sweep has yet to come to. */
  unswept = 0;
  readonly promotion = new CopyBuffer((size) => this.refill(size));
  private readonly context: CollectorContext;
  private readonly cards: CardTable;
  private readonly holes = new FreeList();
  private promotingAtTop = false;
  /** The end of an image whose objects the card table has not been told of: most short runs never need it. */
  private unindexed: number;
  private limit: number;
  /** Neither generation has ever reached into this, so it is still zero. */
  private readonly untouched: { from: number; to: number };

  constructor(context: CollectorContext, cards: CardTable, start: Address, end: number) {
    this.context = context;
    this.cards = cards;
    this.start = this.top = this.unindexed = start;
    this.limit = end;
    // A run that is taken back to a saved state finds there what its future has left.
    this.untouched = { from: start, to: context.isDeterministic ? start : end };
  }

  /** How far it may grow. The young generation lies above. */
  get end(): number {
    return this.limit;
  }

  set end(end: number) {
    this.limit = end;
    this.untouched.to = Math.min(this.untouched.to, end);
  }

  get used(): number {
    return this.top - this.start - this.holes.bytes - this.unswept;
  }

  get taken(): TakenRange[] {
    return without({ from: this.start, to: this.top, generation: 'old' }, this.holes.ranges);
  }

  /** Zeroed memory for the program, or 0. */
  allocate(size: number): Address {
    this.noteTop();
    const object = this.promotion.take(size);
    this.endPromotion();
    if (object === 0) return 0;
    this.zero(object, object + size);
    this.cards.starts.record(object, size);
    // Compiled code skips the barrier for an instance that it has just allocated.
    if (size <= MAX_INSTANCE_BYTES) this.cards.dirtyRange(object, object + size);
    return object;
  }

  allocateImage(size: number): Address {
    this.top = this.unindexed = this.start + size;
    return this.start;
  }

  /** Call before scanning cards. */
  index(): void {
    this.cards.starts.recordAll(this.start, this.unindexed);
    this.unindexed = this.start;
  }

  /** Takes back what is left of the promotion buffer. */
  endPromotion(): void {
    const { cursor, limit } = this.promotion;
    if (this.promotingAtTop) this.top = cursor;
    else if (limit > cursor) this.addHole(cursor, limit);
    this.promotingAtTop = false;
    this.promotion.set(0, 0);
  }

  free(from: number, to: number): void {
    this.noteTop();
    this.context.release(from, to);
    this.unswept -= to - from;
    if (to === this.top) {
      this.top = from;
    } else {
      this.cards.starts.record(from, to - from);
      this.addHole(from, to);
    }
  }

  /** A sweep finds the holes again, among the `free` bytes that it will pass to {@link free}. */
  beginSweep(free: number): void {
    this.unswept = free;
    this.holes.clear();
  }

  /** After a compaction. */
  reset(top: number): void {
    this.noteTop();
    this.context.release(top, this.top);
    this.cards.clean(this.start, Math.max(top, this.top));
    this.holes.clear();
    this.unswept = 0;
    this.top = top;
    this.unindexed = this.start;
  }

  /** Call before the top falls, or the program is given memory. */
  private noteTop(): void {
    this.untouched.from = Math.max(this.untouched.from, this.top + COPY_MARGIN);
  }

  /** The part of a large array that the program never fills then costs neither time nor memory. */
  private zero(from: number, to: number): void {
    const { memory } = this.context;
    const skipFrom = clamp(this.untouched.from, from, to);
    memory.zero(from, skipFrom);
    memory.zero(clamp(this.untouched.to, skipFrom, to), to);
  }

  private addHole(from: number, to: number): void {
    this.context.fill(from, to);
    this.cards.starts.recordEnd(from, to);
    if (to - from >= MIN_HOLE) this.holes.add(from, to);
  }

  private refill(size: number): boolean {
    this.endPromotion();
    const hole = this.holes.take(size);
    if (hole === undefined && size > this.end - this.top) return false;
    this.promotingAtTop = hole === undefined;
    this.promotion.set(hole?.from ?? this.top, hole?.to ?? this.end);
    return true;
  }
}
