import type { CollectorDefinition } from '../collector.ts';
import { BumpSpace } from '../spaces/bump-space.ts';
import { Compactor } from '../tracing/compactor.ts';
import { MarkBitmap, reserveTable } from '../tracing/mark-bitmap.ts';
import { Marker } from '../tracing/marker.ts';
import { Trace } from '../tracing/trace.ts';

/** Marks the live objects and slides them together, keeping their order. */
const markCompact: CollectorDefinition = {
  name: 'mark-compact',
  create(context) {
    const space = new BumpSpace(context);
    const bitmap = MarkBitmap.covering(context, space.start, space.end);
    const marker = new Marker(context.memory, bitmap);
    const compactor = new Compactor(context.memory, bitmap, reserveTable(context, space.start, space.end, 8));
    return {
      get used() {
        return space.used;
      },
      allocate: (size) => space.allocate(size),
      allocateImage: (size) => space.take(size),
      collect() {
        bitmap.clear(space.start, space.top);
        marker.begin(new Trace(context, 'whole')).run(marker);
        const { slides, top } = compactor.pack([{ from: space.start, to: space.top }], space.start);
        const moved = compactor.compact(context, slides);
        space.reset(top);
        return moved;
      },
    };
  },
};
export default markCompact;
