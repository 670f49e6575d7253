import {
  type Address,
  BumpSpace,
  type Collector,
  type CollectorContext,
  type CollectorDefinition,
  Compactor,
  MarkBitmap,
} from '../toolkit.ts';

class MarkCompact implements Collector {
  private readonly space: BumpSpace;
  private readonly compactor: Compactor;

  constructor(context: CollectorContext) {
    const { start, end } = (this.space = new BumpSpace(context));
    this.compactor = new Compactor(context, new MarkBitmap(context, start, end));
  }

  get used(): number {
    return this.space.used;
  }

  allocate(size: number): Address {
    return this.space.allocate(size);
  }

  allocateImage(size: number): Address {
    return this.space.take(size);
  }

  collect(): number {
    const { space, compactor } = this;
    const ranges = [{ from: space.start, to: space.top }];
    compactor.mark(ranges);
    const { slides, top } = compactor.pack(ranges, space.start);
    const moved = compactor.compact(slides);
    space.reset(top);
    return moved;
  }
}

/** Marks the live objects and slides them together, keeping their order. */
const markCompact: CollectorDefinition = { name: 'mark-compact', create: (context) => new MarkCompact(context) };
export default markCompact;
