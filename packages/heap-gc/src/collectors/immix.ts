import {
  type Address,
  alignUp,
  BITMAP_WORD_SPAN,
  type Collector,
  type CollectorContext,
  type CollectorDefinition,
  CopyBuffer,
  forwardingAddress,
  KiB,
  Marker,
  MiB,
  moveObject,
  type ObjectReference,
  PAGE_BYTES,
  PAGE_SHIFT,
  PageSpace,
  type Range,
  reserveTable,
  sizeOf,
  Trace,
  tuning,
} from '../toolkit.ts';

const BLOCK = 32 * KiB;
/** One word of the bitmap, so a line is free if that word is 0. */
const LINE = BITMAP_WORD_SPAN;
const MAX_MEDIUM = BLOCK / 4;
const headroomFor = (maxSize: number): number => alignUp(maxSize / 40, MiB);

interface Block extends Range {
  /** What the last collection found in it. */
  live: number;
  holes: number;
}

/** Blackburn and McKinley's mark-region collector. */
class Immix implements Collector {
  /** Lines count from when they are handed to the allocator. */
  used = 0;
  private readonly context: CollectorContext;
  private readonly pages: PageSpace;
  private readonly marker: Marker;
  /** A table by page, set where blocks are being evacuated. */
  private readonly evacuated: number;
  private blocks: Block[] = [];
  private recyclable: Block[] = [];
  /** The free lines that are being filled, and the end of their block. */
  private readonly hole = { from: 0, to: 0, blockEnd: 0 };
  /** For objects of over a line that do not fit the hole: skipping holes for them would waste those. */
  private readonly overflow: CopyBuffer = new CopyBuffer(() => this.open(this.overflow, this.pages.take(BLOCK)));
  private readonly copies: CopyBuffer = new CopyBuffer(() => this.open(this.copies, this.pages.takeAny(BLOCK)));
  private isOutOfRoom = false;
  private bytesCopied = 0;

  constructor(context: CollectorContext) {
    this.context = context;
    const { start, end, bitmap } = (this.pages = new PageSpace(context, headroomFor(context.budget.max)));
    this.evacuated = reserveTable(context, start, end, PAGE_SHIFT);
    this.marker = new Marker(context, bitmap, {
      evacuated: this.evacuated,
      relocate: (object) => this.relocate(object),
    });
    this.pages.holes = () => this.freeLines();
  }

  allocate(size: number): Address {
    const { hole, context } = this;
    if (this.used + size > context.budget.limit) return 0;
    if (size > MAX_MEDIUM) {
      const object = this.pages.allocateLarge(size);
      if (object !== 0) this.used += alignUp(size, PAGE_BYTES);
      return object;
    }
    if (size > LINE && hole.to !== 0) {
      const object = this.overflow.take(size);
      if (object !== 0) {
        context.memory.zero(object, object + size);
        this.used += size;
        return object;
      }
    }
    do {
      const object = context.buffer.refill(size, hole.from, hole.to);
      if (object === 0) continue;
      this.used += context.buffer.limit - hole.from;
      hole.from = context.buffer.limit;
      return object;
    } while (this.nextHole());
    return 0;
  }

  collect(): number {
    const { context, pages, marker } = this;
    const candidates = this.chooseCandidates();
    this.flag(candidates, 1);
    this.isOutOfRoom = false;
    this.bytesCopied = 0;
    pages.clearMarks();
    marker.begin(new Trace(context, 'whole')).run({
      visit: marker.visit,
      drain: () => marker.drain(),
      survivor: (object) => forwardingAddress(context.memory, object) || marker.survivor(object),
    });
    this.flag(candidates, 0);
    this.sweep();
    return this.bytesCopied;
  }

  private addBlock(from: number): void {
    this.blocks.push({ from, to: from + BLOCK, live: BLOCK, holes: 0 });
  }

  private open(buffer: CopyBuffer, from: Address): boolean {
    if (from === 0) return false;
    this.addBlock(from);
    buffer.set(from, from + BLOCK);
    return true;
  }

  private isFree(line: number): boolean {
    return this.context.memory.i32[this.pages.bitmap.bias + line / LINE] === 0;
  }

  /** Those that the allocator has yet to come to. */
  private freeLines(): Range[] {
    const { hole } = this;
    const free = [{ from: hole.from, to: hole.to }];
    for (const { from, to } of [{ from: hole.to, to: hole.blockEnd }, ...this.recyclable]) {
      for (let line = from; line < to; line += LINE) {
        if (!this.isFree(line)) continue;
        const last = free[free.length - 1];
        if (last.to === line) last.to += LINE;
        else free.push({ from: line, to: line + LINE });
      }
    }
    return free.filter(({ from, to }) => to > from);
  }

  private nextHole(): boolean {
    const { hole } = this;
    this.context.buffer.clear();
    for (let line = hole.to; ;) {
      while (line < hole.blockEnd && !this.isFree(line)) line += LINE;
      hole.from = line;
      while (line < hole.blockEnd && this.isFree(line)) line += LINE;
      hole.to = line;
      if (hole.to > hole.from) return true;
      const block = this.recyclable.pop();
      if (block === undefined) break;
      [line, hole.blockEnd] = [block.from, block.to];
    }
    const from = this.pages.take(BLOCK);
    if (from === 0) return false;
    this.addBlock(from);
    hole.from = from;
    hole.to = hole.blockEnd = from + BLOCK;
    return true;
  }

  /** The emptiest of the fragmented blocks, as many as there seems to be room for. */
  private chooseCandidates(): Block[] {
    const { pages, context } = this;
    let room = pages.end - pages.start - pages.taken;
    const isFragmented = ({ live, holes }: Block): boolean =>
      holes >= (context.lastResort ? 1 : tuning.FRAGMENTED_HOLES) || live <= tuning.SPARSE_BLOCK * BLOCK;
    return this.blocks
      .filter(isFragmented)
      .sort((a, b) => a.live - b.live)
      .filter(({ live }) => (room -= live) >= 0);
  }

  private flag(blocks: Block[], value: number): void {
    const { u32 } = this.context.memory;
    for (const { from, to } of blocks)
      u32.fill(value, this.evacuated + from / PAGE_BYTES, this.evacuated + to / PAGE_BYTES);
  }

  /** Evacuation is opportunistic: once there is no room, the rest is marked where it lies. */
  private relocate(object: ObjectReference): ObjectReference {
    const { memory } = this.context;
    if (memory.u32[this.evacuated + (object >>> PAGE_SHIFT)] === 0) return object;
    const moved = forwardingAddress(memory, object);
    if (moved !== 0 || this.isOutOfRoom) return moved || object;
    const size = sizeOf(memory, object);
    const copy = this.copies.take(size);
    this.isOutOfRoom = copy === 0;
    if (copy === 0) return object;
    moveObject(memory, object, copy, size);
    this.bytesCopied += size;
    return forwardingAddress(memory, object);
  }

  private sweep(): void {
    const { context, pages, hole } = this;
    const { i32 } = context.memory;
    let lines = 0;
    this.blocks = this.blocks.filter((block) => {
      block.live = pages.bitmap.markedBytes(block.from, block.to);
      block.holes = 0;
      if (block.live === 0) return false;
      const first = pages.bitmap.bias + block.from / LINE;
      for (let line = first; line < first + BLOCK / LINE; line++) {
        if (i32[line] !== 0) lines++;
        else if (line === first || i32[line - 1] !== 0) block.holes++;
      }
      if (context.poisons) pages.bitmap.forEachGap(block.from, block.to, (from, to) => context.release(from, to));
      return true;
    });
    this.recyclable = this.blocks.filter(({ holes }) => holes > 0).sort((a, b) => b.from - a.from);
    this.used = lines * LINE + pages.sweep(this.blocks);
    hole.from = hole.to = hole.blockEnd = 0;
    this.overflow.set(0, 0);
    this.copies.set(0, 0);
  }
}

/** Bump allocation into the free lines of blocks, and evacuation of the blocks that have become fragmented. */
const immix: CollectorDefinition = {
  name: 'immix',
  extraReservation: headroomFor,
  create: (context) => new Immix(context),
};
export default immix;
