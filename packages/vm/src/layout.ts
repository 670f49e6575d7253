import { type CollectorDefinition, reservationFor } from '@tazza/heap-gc';
import type { VmOptions } from './options.ts';

const MiB = 2 ** 20;
const GiB = 2 ** 30;
const ADDRESS_SPACE = 4 * GiB;
/** Below the heap lie classes, stacks and direct buffers. They get the first figure, and never less than the second. */
const NATIVE_BYTES = GiB;
const LEAST_NATIVE_BYTES = 256 * MiB;
/** Addresses of classes and methods then reach JavaScript as positive numbers. */
const MOST_NATIVE_BYTES = 2 * GiB;
const LARGEST_DEFAULT_HEAP = 2 * GiB;
const DEFAULT_INITIAL_HEAP = 32 * MiB;

/** How the one linear memory is divided. */
export interface Layout {
  memorySize: number;
  heapStart: number;
  initialSize: number;
  maxSize: number;
}

type Sizes = Partial<VmOptions> & { nativeSize?: number };

function largestHeap(collector: CollectorDefinition): number {
  let fits = 0;
  for (let step = ADDRESS_SPACE / 2; step >= MiB; step /= 2) {
    if (reservationFor(collector, fits + step) <= ADDRESS_SPACE - LEAST_NATIVE_BYTES) fits += step;
  }
  return fits;
}

export function planLayout(
  { maxHeapSize, initialHeapSize = 0, maxDirectMemorySize = 0, nativeSize = NATIVE_BYTES }: Sizes,
  collector: CollectorDefinition,
  machineMemory: number,
  warn: (text: string) => void,
): Layout {
  const wanted = maxHeapSize ?? Math.max(Math.min(machineMemory / 4, LARGEST_DEFAULT_HEAP), initialHeapSize);
  const maxSize = Math.min(Math.ceil(wanted / MiB) * MiB, largestHeap(collector));
  if (maxSize < (maxHeapSize ?? initialHeapSize)) {
    warn(`the maximum heap size is lowered to ${maxSize / MiB} MiB, the most that 32-bit memory can hold`);
  }
  const reservation = Math.ceil(reservationFor(collector, maxSize) / MiB) * MiB;
  const nativeBytes = Math.max(nativeSize, Math.ceil(maxDirectMemorySize / MiB) * MiB + LEAST_NATIVE_BYTES);
  const heapStart = Math.min(nativeBytes, MOST_NATIVE_BYTES, ADDRESS_SPACE - reservation);
  const initialSize = Math.min(initialHeapSize || DEFAULT_INITIAL_HEAP, maxSize);
  return { memorySize: heapStart + reservation, heapStart, initialSize, maxSize };
}
