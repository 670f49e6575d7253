import type { CollectorDefinition } from '../collector.ts';
import { BumpSpace } from '../spaces/bump-space.ts';

/** Allocates and never collects. */
const epsilon: CollectorDefinition = {
  name: 'epsilon',
  create(context) {
    const space = new BumpSpace(context);
    context.budget.size = context.budget.max;
    return {
      get used() {
        return space.used;
      },
      allocate: (size) => space.allocate(size),
      allocateImage: (size) => space.take(size),
    };
  },
};
export default epsilon;
