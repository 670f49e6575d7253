import {
  type Address,
  BumpSpace,
  type Collector,
  type CollectorContext,
  type CollectorDefinition,
} from '../toolkit.ts';

class Epsilon implements Collector {
  private readonly space: BumpSpace;

  constructor(context: CollectorContext) {
    this.space = new BumpSpace(context);
    context.budget.size = context.budget.max;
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
}

/** Allocates and never collects. */
const epsilon: CollectorDefinition = { name: 'epsilon', create: (context) => new Epsilon(context) };
export default epsilon;
