import {
  type Address,
  BumpSpace,
  type Collector,
  type CollectorContext,
  type CollectorDefinition,
  Trace,
} from '../toolkit.ts';
import { cheneyTracer } from './cheney.ts';

class Semispace implements Collector {
  private readonly context: CollectorContext;
  private current: BumpSpace;
  private spare: BumpSpace;

  constructor(context: CollectorContext) {
    this.context = context;
    this.current = new BumpSpace(context);
    this.spare = new BumpSpace(context);
  }

  get used(): number {
    return this.current.used;
  }

  allocate(size: number): Address {
    return this.current.allocate(size);
  }

  allocateImage(size: number): Address {
    return this.current.take(size);
  }

  collect(): number {
    const { context, current, spare } = this;
    const trace = new Trace(context, 'whole');
    trace.run(cheneyTracer(context, trace, current, spare));
    current.reset();
    [this.current, this.spare] = [spare, current];
    return spare.used;
  }
}

/** Copies every live object to the other half of the heap. */
const semispace: CollectorDefinition = {
  name: 'semispace',
  usableFraction: 0.5,
  create: (context) => new Semispace(context),
};
export default semispace;
