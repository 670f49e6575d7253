import type { CollectorContext } from '../context.ts';
import { forwardingAddress, moveObject, sizeOf } from '../layout.ts';
import type { BumpSpace } from '../spaces/bump-space.ts';
import type { Trace, Tracer } from './trace.ts';

/** Cheney's breadth-first copy: the copies that are yet to be scanned are their own queue. */
export function cheneyTracer({ memory }: CollectorContext, trace: Trace, from: BumpSpace, to: BumpSpace): Tracer {
  const { u32 } = memory;
  let scanned = to.top;
  const visit = (slot: number): void => {
    const object = u32[slot >>> 2];
    if (!from.contains(object)) return;
    let copy = forwardingAddress(memory, object);
    if (copy === 0) {
      const size = sizeOf(memory, object);
      copy = to.take(size);
      moveObject(memory, object, copy, size);
    }
    u32[slot >>> 2] = copy;
  };
  return {
    visit,
    drain() {
      for (; scanned < to.top; scanned += sizeOf(memory, scanned)) trace.scan(scanned, visit);
    },
    survivor: (object) => (from.contains(object) ? forwardingAddress(memory, object) : object),
  };
}
