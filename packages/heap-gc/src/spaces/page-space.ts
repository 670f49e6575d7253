import type { Address } from '../addresses.ts';
import type { CollectorContext } from '../context.ts';
import { PAGE_SHIFT } from '../kernels/mark.ts';
import { without } from '../outline.ts';
import type { Range } from '../memory.ts';
import { MarkBitmap } from '../tracing/mark-bitmap.ts';
import { RESERVE_BYTES } from '../tuning.ts';
import { alignUp, clamp } from '../units.ts';
import { FreeList } from './free-list.ts';

/** The unit in which a {@link PageSpace} hands out memory. */
export const PAGE_BYTES = 1 << PAGE_SHIFT;

/** Runs of pages that never move: blocks for small objects, and one run for each large object. */
export class PageSpace {
  readonly start: Address;
  readonly end: number;
  readonly bitmap: MarkBitmap;
  /** For a map of the heap: what the collector counts as free inside the runs that it has taken. */
  holes: () => Range[] = () => [];
  private readonly context: CollectorContext;
  private readonly free = new FreeList();
  private large: Range[] = [];
  private top: number;

  /** `headroom` is added to the largest heap, for a collector that copies. */
  constructor(context: CollectorContext, headroom = 0) {
    this.context = context;
    this.start = this.top = context.reserve(context.budget.capacity + headroom);
    this.end = this.start + context.budget.capacity + headroom;
    this.bitmap = new MarkBitmap(context, this.start, this.end);
    context.outlines.push(() => {
      const { start: from, top, end } = this;
      const taken = without({ from, to: top }, [...this.free.ranges, ...this.holes()]);
      return [{ name: 'Pages', from, to: clamp(from + context.budget.size, top, end), taken }];
    });
  }

  /** The bytes in runs that have been taken. */
  get taken(): number {
    return this.top - this.start - this.free.bytes;
  }

  /** A run of `bytes`, not zeroed, or 0. The reserve is left for allocations that may not fail. */
  take(bytes: number): Address {
    const { budget } = this.context;
    return this.taken + bytes > budget.capacity - (budget.overdrawn ? 0 : RESERVE_BYTES) ? 0 : this.takeAny(bytes);
  }

  /** The same, from whatever is left. */
  takeAny(bytes: number): Address {
    const run = this.free.take(bytes);
    if (run !== undefined) {
      if (run.to > run.from + bytes) this.free.add(run.from + bytes, run.to);
      return run.from as Address;
    }
    if (bytes > this.end - this.top) return 0;
    this.top += bytes;
    return (this.top - bytes) as Address;
  }

  /** Zeroed pages for one object, or 0. */
  allocateLarge(size: number): Address {
    const bytes = alignUp(size, PAGE_BYTES);
    const from = this.take(bytes);
    if (from === 0) return 0;
    this.context.memory.zero(from, from + size);
    this.large.push({ from, to: from + bytes });
    return from;
  }

  clearMarks(): void {
    this.bitmap.clear(this.start, this.top);
  }

  /** Frees all but `blocks` and the large objects that are marked, and returns the bytes of those objects' runs. */
  sweep(blocks: readonly Range[]): number {
    this.large = this.large.filter(({ from }) => this.bitmap.isMarked(from));
    this.free.clear();
    let top: number = this.start;
    const gaps: Range[] = [];
    for (const { from, to } of [...blocks, ...this.large].sort((a, b) => a.from - b.from)) {
      if (from > top) gaps.push({ from: top, to: from });
      top = to;
    }
    // The lowest is added last, to be taken first.
    for (const { from, to } of gaps.reverse()) {
      this.context.release(from, to);
      this.free.add(from, to);
    }
    this.context.release(top, this.top);
    this.top = top;
    return this.large.reduce((bytes, { from, to }) => bytes + to - from, 0);
  }
}
