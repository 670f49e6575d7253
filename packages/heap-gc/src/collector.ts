import type { Barrier } from './barriers.ts';
import type { CollectorContext } from './context.ts';
import type { FastPaths } from './fast-paths.ts';

export interface MemoryPool {
  readonly name: string;
  readonly used: number;
  readonly committed: number;
  readonly max: number;
}

/** An allocation fast path other than the bump pointer. */
export interface InlineAllocator {
  /** Differs whenever the emitted code would. */
  readonly key: string;
  readonly emit: FastPaths['allocate'];
}

/** A policy for one heap. It needs `used`, `allocate` and `collect`; the rest makes it faster. */
export interface Collector {
  /** The bytes that are not free. */
  readonly used: number;
  /** The address of `size` zeroed bytes, or 0 if there is no room within the budget. It must not move an object. */
  allocate(size: number): number;
  /** Collects the whole heap, and returns how many bytes it copied. Epsilon alone has none. */
  collect?(): number;
  /** Runs a cheaper pause through `context.pause`. Returns false if only a whole-heap collection can help. */
  collectPartially?(cause: string): boolean;
  /** Does a little incremental work, at a safepoint. */
  step?(): void;
  readonly barrier?: Barrier;
  readonly allocator?: InlineAllocator;
  /** Room in an empty heap for `size` bytes of adjacent objects, which saves allocating an image one by one. */
  allocateImage?(size: number): number;
  pools?(): MemoryPool[];
  /** Stops the threads that it started. */
  dispose?(): void;
}

/** The default export of a collector's module. */
export interface CollectorDefinition {
  readonly name: string;
  /** The file or package that it was loaded from, for messages. */
  readonly origin?: string;
  /** The part of `-Xmx` that objects can fill: 0.5 for a collector that keeps half to copy into. */
  readonly usableFraction?: number;
  /** The bytes it will `reserve` beyond its spaces at full size, a sixteenth for side tables, and two markers. */
  extraReservation?(maxSize: number): number;
  /** Whether it wants shared memory and `HeapOptions.workers`. It must also work without them. */
  readonly usesWorkers?: boolean;
  create(context: CollectorContext): Collector;
}
