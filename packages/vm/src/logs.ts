import { formatLogHeader, formatLogLine } from '@tazza/heap-gc';
import type { JavaClass } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import type { VmParts } from './assemble.ts';

/** `-verbose:class` and `-Xlog:gc`, in the format of HotSpot's unified logging. */
export function attachLogs({ area, events, heap }: Runtime, { options, host, writeGcLog }: VmParts): void {
  const print = (line: string): void => host.writeLine(1, line);
  if (options.gcLog) {
    const start = performance.now();
    const write = writeGcLog ?? print;
    write(formatLogHeader(heap.collectorName));
    events.collected = (event) => write(formatLogLine(event, start));
  }
  if (options.verboseClass) {
    const start = performance.now();
    const log = (type: JavaClass, source = '__JVM_DefineClass__'): void =>
      print(`[${((performance.now() - start) / 1000).toFixed(3)}s][info][class,load] ${type} source: ${source}`);
    events.classLoaded = log;
    const restored = area.bootLoader.classRecords.reverse().map((record) => area.classAt(record));
    for (const type of restored) if (type.hasFile) log(type, 'shared objects file');
  }
}

/** `-XX:+PrintUnwinds` */
export function printUnwinds({ unwinder }: Runtime, { host }: VmParts): void {
  const counts = [...unwinder.counts].sort((a, b) => b[1] - a[1]);
  host.writeLine(2, `Unwinds of compiled frames: ${counts.reduce((sum, [, count]) => sum + count, 0)}`);
  for (const [cause, count] of counts) host.writeLine(2, `${String(count).padStart(10)}  ${cause}`);
}
