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

/** What `-Xlog:gc` says first, without decorations. */
export function describeCollector(collectorName: string): string {
  return `Using ${HOTSPOT_NAMES.get(collectorName) ?? collectorName}`;
}

/** What `-Xlog:gc+start` says of a pause, without decorations. */
export function describePauseStart({ id, name, cause }: CollectionEvent): string {
  return `GC(${id}) ${cause === '' ? name : `${name} (${cause})`}`;
}

/** What `-Xlog:gc` says of a pause, without decorations. */
export function describePause(event: CollectionEvent): string {
  const sizes = `${megabytes(event.usedBefore)}->${megabytes(event.usedAfter)}(${megabytes(event.committed)})`;
  return `${describePauseStart(event)} ${sizes} ${event.duration.toFixed(3)}ms`;
}

/** The first line of `-Xlog:gc`, without a line end. `uptime` is in milliseconds. */
export function formatLogHeader(collectorName: string, uptime = 0): string {
  return line(uptime, describeCollector(collectorName));
}

/** A pause as `-Xlog:gc` prints it, without a line end. `origin` is when the VM started, on the event's clock. */
export function formatLogLine(event: CollectionEvent, origin = 0): string {
  return line(event.start + event.duration - origin, describePause(event));
}
