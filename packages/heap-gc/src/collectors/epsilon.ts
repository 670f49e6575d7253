import type { Address } from '../addresses.ts';
import type { Collector, CollectorDefinition } from '../collector.ts';
import type { CollectorContext } from '../context.ts';
import { BumpSpace } from '../spaces/bump-space.ts';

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
