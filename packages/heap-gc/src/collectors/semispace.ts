import type { CollectorDefinition } from '../collector.ts';
import { BumpSpace } from '../spaces/bump-space.ts';
import { cheneyTracer } from '../tracing/cheney.ts';
import { Trace } from '../tracing/trace.ts';

/** Copies every live object to the other half of the heap. */
const semispace: CollectorDefinition = {
  name: 'semispace',
  usableFraction: 0.5,
  create(context) {
    let [current, spare] = [new BumpSpace(context), new BumpSpace(context)];
    return {
      get used() {
        return current.used;
      },
      allocate: (size) => current.allocate(size),
      allocateImage: (size) => current.take(size),
      collect() {
        const trace = new Trace(context, 'whole');
        trace.run(cheneyTracer(context, trace, current, spare));
        current.reset();
        [current, spare] = [spare, current];
        return current.used;
      },
    };
  },
};
export default semispace;
