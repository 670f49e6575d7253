import { closeSync, openSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeHeapDump } from '@tazza/inspect';
import { VmError } from '@tazza/loader/internal';
import type { Runtime } from '@tazza/runtime/internal';
import type { VmParts } from '../assemble.ts';

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** With HotSpot's messages. It never replaces a file, and only its owner may read one, since a heap holds secrets. */
function dumpHeap(runtime: Runtime, given: string, print: (line: string) => void): void {
  const name = `java_pid${process.pid}.hprof`;
  let path = given.replaceAll('%p', String(process.pid)) || name;
  const start = performance.now();
  let fd: number | undefined;
  let size = 0;
  print('java.lang.OutOfMemoryError: Java heap space');
  try {
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) path = join(path, name);
    print(`Dumping heap to ${path} ...`);
    const file = (fd = openSync(path, 'wx', 0o600));
    writeHeapDump(runtime, (bytes) => {
      writeFileSync(file, bytes);
      size += bytes.length;
    });
    print(`Heap dump file created [${size} bytes in ${((performance.now() - start) / 1000).toFixed(3)} secs]`);
  } catch (error) {
    if (!codeOf(error)) throw error;
    const reason = codeOf(error) === 'EEXIST' ? 'File exists' : (error as Error).message;
    print(fd === undefined ? `Unable to create ${path}: ${reason}` : `Dump file is incomplete: ${reason}`);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** A line of JSON for each pause, and for each time that the heap runs out. */
function recordEvents({ events }: Runtime, path: string): void {
  let fd: number;
  try {
    fd = openSync(path, 'w');
  } catch (error) {
    throw new VmError(`cannot open the file of events ${path} (${codeOf(error)})`);
  }
  const write = (event: object): void => writeFileSync(fd, `${JSON.stringify(event)}\n`);
  const { collected, outOfMemory } = events;
  events.collected = (event) => (collected?.(event), write(event));
  events.outOfMemory = () => (outOfMemory?.(), write({ kind: 'out of memory' }));
}

/** `-XX:+HeapDumpOnOutOfMemoryError` and `-XX:GCEventsFile`. */
export function attachHeapReports(runtime: Runtime, { options: { flags }, host }: VmParts): void {
  let hasDumped = false;
  runtime.events.outOfMemory = () => {
    // A management bean may have changed the flags.
    if (hasDumped || flags.get('HeapDumpOnOutOfMemoryError') !== 'true') return;
    hasDumped = true;
    dumpHeap(runtime, flags.get('HeapDumpPath') ?? '', (line) => host.writeLine(1, line));
  };
  const path = flags.get('GCEventsFile');
  if (path !== undefined) recordEvents(runtime, path);
}
