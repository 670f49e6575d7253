import type { Address, ObjectReference, Slot } from '../addresses.ts';
import type { CollectorContext } from '../context.ts';
import { forwardingAddress, moveObject, sizeOf } from '../layout.ts';
import type { BumpSpace } from '../spaces/bump-space.ts';
import type { Trace, Tracer } from './trace.ts';

/** Cheney's breadth-first copy: the copies that are yet to be scanned are their own queue. */
export function cheneyTracer({ memory }: CollectorContext, trace: Trace, from: BumpSpace, to: BumpSpace): Tracer {
  const { u32 } = memory;
  let scanned: number = to.top;
  const visit = (slot: Slot): void => {
    const object = u32[slot >>> 2] as ObjectReference;
    if (!from.contains(object)) return;
    let copy: ObjectReference | Address = forwardingAddress(memory, object);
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
      while (scanned < to.top) {
        const object = scanned as ObjectReference;
        trace.scan(object, visit);
        scanned += sizeOf(memory, object);
      }
    },
    survivor: (object) => (from.contains(object) ? forwardingAddress(memory, object) : object),
  };
}
