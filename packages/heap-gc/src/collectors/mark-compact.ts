import type { CollectorDefinition } from '../collector.ts';
import { BumpSpace } from '../spaces/bump-space.ts';
import { Compactor } from '../tracing/compactor.ts';
import { MarkBitmap } from '../tracing/mark-bitmap.ts';

/** Marks the live objects and slides them together, keeping their order. */
const markCompact: CollectorDefinition = {
  name: 'mark-compact',
  create(context) {
    const space = new BumpSpace(context);
    const compactor = new Compactor(context, new MarkBitmap(context, space.start, space.end));
    return {
      get used() {
        return space.used;
      },
      allocate: (size) => space.allocate(size),
      allocateImage: (size) => space.take(size),
      collect() {
        const ranges = [{ from: space.start, to: space.top }];
        compactor.mark(ranges);
        const { slides, top } = compactor.pack(ranges, space.start);
        const moved = compactor.compact(slides);
        space.reset(top);
        return moved;
      },
    };
  },
};
export default markCompact;
