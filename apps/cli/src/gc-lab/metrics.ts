import type { CollectionEvent } from '@tazza/heap-gc';
import type { Outcome } from './runner.ts';

/** The version of `results.json`. */
export const RESULTS_FORMAT = 1;
export const PERCENTILES = [50, 90, 95, 99, 100];
const WINDOWS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000];
/** Occupancy keeps at most about this many pauses. */
const OCCUPANCY_PAUSES = 300;

type Pause = Pick<CollectionEvent, 'start' | 'duration'>;

/** Times are in milliseconds, and sizes in bytes. */
export interface Measurements {
  readonly time: number;
  readonly pauseCount: number;
  readonly pauseTotal: number;
  /** By percentile. */
  readonly pauses: Record<number, number>;
  /** For windows of each length, the least share of one that the program had to itself. */
  readonly utilization: [window: number, share: number][];
  readonly occupancy: [time: number, used: number][];
  readonly bytesCopied: number;
}

export interface Run {
  readonly collector: string;
  readonly heap: string;
  readonly heapBytes: number;
  /** One of the two. */
  readonly failure?: string;
  readonly measured?: Measurements;
}

export interface Results {
  readonly format: number;
  readonly command: string[];
  readonly node: string;
  readonly smallestHeap: number | undefined;
  readonly isComplete: boolean;
  /** `overhead` is the time over that of the quickest run, less one. */
  readonly runs: (Run & { overhead?: number })[];
}

/** By nearest rank; 0 of nothing. */
export function percentile(sorted: readonly number[], percent: number): number {
  return sorted[Math.ceil((percent / 100) * sorted.length) - 1] ?? 0;
}

/** Cheng and Blelloch's measure. The worst window starts where a pause does, or ends with the run. */
export function minimumUtilization(pauses: readonly Pause[], time: number, window: number): number {
  const before = [0];
  for (const { duration } of pauses) before.push(before[before.length - 1] + duration);
  const pausedUntil = (): ((instant: number) => number) => {
    let next = 0;
    return (instant) => {
      while (next < pauses.length && pauses[next].start + pauses[next].duration <= instant) next++;
      return before[next] + Math.max(instant - (pauses[next]?.start ?? Infinity), 0);
    };
  };
  const [atStart, atEnd] = [pausedUntil(), pausedUntil()];
  let worst = 0;
  for (const pause of pauses) {
    const start = Math.min(pause.start, time - window);
    worst = Math.max(worst, atEnd(start + window) - atStart(start));
  }
  return Math.max(1 - worst / window, 0);
}

export function measure({ time, pauses }: Outcome): Measurements {
  const durations = pauses.map(({ duration }) => duration).sort((a, b) => a - b);
  const stride = Math.ceil(pauses.length / OCCUPANCY_PAUSES);
  return {
    time,
    pauseCount: pauses.length,
    pauseTotal: durations.reduce((sum, duration) => sum + duration, 0),
    pauses: Object.fromEntries(PERCENTILES.map((percent) => [percent, percentile(durations, percent)])),
    utilization: WINDOWS.filter((window) => window <= time).map((window) => [
      window,
      minimumUtilization(pauses, time, window),
    ]),
    occupancy: pauses
      .filter((_, index) => index % stride === 0)
      .flatMap(({ start, duration, usedBefore, usedAfter }): [number, number][] => [
        [start, usedBefore],
        [start + duration, usedAfter],
      ]),
    bytesCopied: pauses.reduce((sum, { bytesCopied }) => sum + bytesCopied, 0),
  };
}

export function withOverheads(runs: readonly Run[]): Results['runs'] {
  const quickest = Math.min(...runs.map(({ measured }) => measured?.time ?? Infinity));
  return runs.map((run) => (run.measured ? { ...run, overhead: run.measured.time / quickest - 1 } : run));
}
