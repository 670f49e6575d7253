import { budgetFlags, type CollectorDefinition, reservationFor } from '@tazza/heap-gc';
import { ergonomicFlags } from './flags/machine-flags.ts';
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
/** As on HotSpot, `MinRAMPercentage` decides a heap below this size, and `MaxRAMPercentage` one above it. */
const SMALL_HEAP = 125 * MiB;
/** The least that the class library starts in with room to spare. */
const LEAST_ERGONOMIC_HEAP = 8 * MiB;

/** How the one linear memory is divided. */
export interface Layout {
  memorySize: number;
  heapStart: number;
  initialSize: number;
  maxSize: number;
}

type Sizes = Partial<VmOptions> & { nativeSize?: number };

function largestHeap(collector: CollectorDefinition, nativeBytes: number): number {
  let fits = 0;
  for (let step = ADDRESS_SPACE / 2; step >= MiB; step /= 2) {
    if (reservationFor(collector, fits + step) <= ADDRESS_SPACE - nativeBytes) fits += step;
  }
  return fits;
}

/** The heap that HotSpot's rules give for the machine's memory and the flags. `isAsked` if a flag bears on its maximum. */
function ergonomicHeap(
  flags: Sizes['flags'],
  machineMemory: number,
): { max: number; initial: number; isAsked: boolean } {
  const values = ergonomicFlags.read(flags);
  const given = ergonomicFlags.given(flags);
  const percentage = (kind: 'Max' | 'Min' | 'Initial'): number | undefined => {
    const fraction = given[`${kind}RAMFraction`];
    return given[`${kind}RAMPercentage`] ?? (fraction ? 100 / fraction : undefined);
  };
  const memory = values.MaxRAM || machineMemory;
  const part = (percent: number): number => (memory * percent) / 100;
  const asked = percentage('Max') ?? (values.AggressiveHeap ? 50 : undefined);
  const small = part(percentage('Min') ?? values.MinRAMPercentage);
  const max = small < SMALL_HEAP ? small : Math.max(part(asked ?? values.MaxRAMPercentage), SMALL_HEAP);
  const isAsked = asked !== undefined;
  return {
    max: Math.min(max, values.ErgoHeapSizeLimit || Infinity, isAsked ? Infinity : LARGEST_DEFAULT_HEAP),
    initial: part(percentage('Initial') ?? values.InitialRAMPercentage),
    isAsked,
  };
}

export function planLayout(
  { maxHeapSize, initialHeapSize = 0, maxDirectMemorySize = 0, nativeSize = NATIVE_BYTES, flags }: Sizes,
  collector: CollectorDefinition,
  machineMemory: number,
  warn: (text: string) => void,
): Layout {
  const ergonomic = ergonomicHeap(flags, machineMemory);
  const least = Math.max(initialHeapSize, budgetFlags.read(flags).MinHeapSize ?? 0);
  // A share of the machine says less of what the program needs than a size does, so it takes nothing from the rest.
  const share = ergonomic.isAsked ? Math.min(ergonomic.max, largestHeap(collector, NATIVE_BYTES)) : ergonomic.max;
  const wanted = maxHeapSize ?? Math.max(share, least, LEAST_ERGONOMIC_HEAP);
  const maxSize = Math.min(Math.ceil(wanted / MiB) * MiB, largestHeap(collector, LEAST_NATIVE_BYTES));
  if (maxSize < (maxHeapSize ?? Math.max(least, ergonomic.isAsked ? ergonomic.max : 0))) {
    warn(`the maximum heap size is lowered to ${maxSize / MiB} MiB, the most that 32-bit memory can hold`);
  }
  const reservation = Math.ceil(reservationFor(collector, maxSize) / MiB) * MiB;
  const nativeBytes = Math.max(nativeSize, Math.ceil(maxDirectMemorySize / MiB) * MiB + LEAST_NATIVE_BYTES);
  const heapStart = Math.min(nativeBytes, MOST_NATIVE_BYTES, ADDRESS_SPACE - reservation);
  const initialSize = Math.min(
    Math.max(initialHeapSize || Math.ceil(ergonomic.initial / MiB) * MiB || DEFAULT_INITIAL_HEAP, least),
    maxSize,
  );
  return { memorySize: heapStart + reservation, heapStart, initialSize, maxSize };
}
