import type { CollectionEvent } from './binding.ts';
import { MiB } from './units.ts';

/** Log viewers choose their parser by these. */
const HOTSPOT_NAMES = new Map([
  ['epsilon', 'Epsilon'],
  ['serial', 'Serial'],
  ['parallel', 'Parallel'],
  ['cms', 'Concurrent Mark Sweep'],
  ['g1', 'G1'],
]);

const line = (uptime: number, text: string): string => `[${(uptime / 1000).toFixed(3)}s][info][gc] ${text}`;
const megabytes = (bytes: number): string => `${Math.floor(bytes / MiB)}M`;

/** The first line of `-Xlog:gc`, without a line end. `uptime` is in milliseconds. */
export function formatLogHeader(collectorName: string, uptime = 0): string {
  return line(uptime, `Using ${HOTSPOT_NAMES.get(collectorName) ?? collectorName}`);
}

/** A pause as `-Xlog:gc` prints it, without a line end. `origin` is when the VM started, on the event's clock. */
export function formatLogLine(event: CollectionEvent, origin = 0): string {
  const { id, name, cause, usedBefore, usedAfter, committed, start, duration } = event;
  const sizes = `${megabytes(usedBefore)}->${megabytes(usedAfter)}(${megabytes(committed)})`;
  const title = cause === '' ? name : `${name} (${cause})`;
  return line(start + duration - origin, `GC(${id}) ${title} ${sizes} ${duration.toFixed(3)}ms`);
}
