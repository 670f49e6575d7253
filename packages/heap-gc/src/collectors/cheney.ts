import {
  type Address,
  type BumpSpace,
  type CollectorContext,
  forwardingAddress,
  moveObject,
  type ObjectReference,
  sizeOf,
  type Slot,
  type Trace,
  type Tracer,
} from '../toolkit.ts';

/** Cheney's breadth-first copy: the copies that are yet to be scanned are their own queue. */
export function cheneyTracer({ memory }: CollectorContext, trace: Trace, from: BumpSpace, to: BumpSpace): Tracer {
  let scanned: number = to.top;
  const visit = (slot: Slot): void => {
    const object = memory.reference(slot);
    if (!from.contains(object)) return;
    let copy: ObjectReference | Address = forwardingAddress(memory, object);
    if (copy === 0) {
      const size = sizeOf(memory, object);
      copy = to.take(size);
      moveObject(memory, object, copy, size);
    }
    memory.setReference(slot, copy as ObjectReference);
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
