import type { CollectorDefinition } from './collector.ts';

export const HEAP_STATE_BYTES = 256;

/** Threads that a host lends to a collector. */
export interface WorkerHost {
  /** How many threads can run at once, the caller's included. */
  readonly parallelism: number;
  /** Starts a thread that evaluates `source` to a function and calls it with `data`. Returns what stops the thread. */
  start(source: string, data: unknown): () => void;
}

export interface StressOptions {
  /** Asks for a collection whenever this many bytes have been allocated. Nothing is allocated inline. */
  readonly collectEvery?: number;
  /** Checks every reachable object after each pause. It poisons too. */
  readonly verify?: boolean;
  /** Overwrites the memory that a collection frees. */
  readonly poison?: boolean;
}

export interface HeapOptions {
  readonly collector: CollectorDefinition;
  /** The first of the `reservationFor(collector, maxSize)` zeroed bytes that are the heap's, 1 MiB aligned. */
  readonly start: number;
  /** The address of {@link HEAP_STATE_BYTES} zeroed bytes, which emitted code reads. */
  readonly state: number;
  readonly initialSize: number;
  readonly maxSize: number;
  readonly stress?: StressOptions;
  /** `-XX` flags by name, such as `MaxGCPauseMillis`. A switch is `true` or `false`. */
  readonly settings?: Readonly<Record<string, string>>;
  /** Used only if the memory is shared. */
  readonly workers?: WorkerHost;
}
