// What the process can do about its memory, once collections show what kind of program it runs.
import { useHugePages } from '@tazza/natives/node';
import type { Runtime } from '@tazza/runtime';

const MiB = 2 ** 20;
/** A smaller heap is soon reused, and so faults little. */
const LARGE_HEAP = 96 * MiB;
const MANY_CLASSES = MiB;

/** Calls `act` after the first pause of which `isDue` holds. */
function afterPause({ events }: Runtime, isDue: () => boolean, act: () => void): void {
  const { collected } = events;
  let isDone = false;
  events.collected = (event) => {
    collected?.(event);
    if (!isDone && (isDone = isDue())) act();
  };
}

/**
 * A heap that grows spends half its time in faults on fresh pages, so large jobs would cost twice as much for each byte
 * as small ones.
 */
export function useHugePagesWhenLarge(runtime: Runtime): void {
  const { heap, memory } = runtime;
  afterPause(
    runtime,
    () => heap.committed >= LARGE_HEAP,
    () => useHugePages(memory.u8.subarray(...heap.bounds)),
  );
}

/** Calls `listener` once, when a pause has unloaded many classes. */
export function onClassChurn(runtime: Runtime, listener: () => void): void {
  const { collector, events } = runtime;
  const { collecting } = events;
  let before = 0;
  events.collecting = () => {
    collecting?.();
    before = collector.unloadableBytes;
  };
  afterPause(runtime, () => before - collector.unloadableBytes >= MANY_CLASSES, listener);
}
