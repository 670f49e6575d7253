import { closeSync, openSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Zlib from 'node:zlib';
import { writeHeapDump } from '@tazza/inspect';
import { VmError } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import type { VmParts } from '../assemble.ts';
import { heapDumpFlags } from '../flags/process-flags.ts';

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** The dumps that flags ask for. A management bean may change those at any time. */
export class HeapDumps {
  private readonly runtime: Runtime;
  private readonly parts: VmParts;
  private written = 0;
  private aroundCollections = 0;

  constructor(runtime: Runtime, parts: VmParts) {
    this.runtime = runtime;
    this.parts = parts;
    const { events } = runtime;
    const { collected } = events;
    events.collectingFully = () => this.atFullCollection('HeapDumpBeforeFullGC');
    events.collected = (event) => {
      collected?.(event);
      if (event.kind === 'full') this.atFullCollection('HeapDumpAfterFullGC');
    };
  }

  atOutOfMemory(message: string): void {
    const { options, host } = this.parts;
    if (!heapDumpFlags.read(options.flags).HeapDumpOnOutOfMemoryError) return;
    host.writeLine(1, `java.lang.OutOfMemoryError: ${message}`);
    this.dump();
  }

  private atFullCollection(flag: 'HeapDumpBeforeFullGC' | 'HeapDumpAfterFullGC'): void {
    const flags = heapDumpFlags.read(this.parts.options.flags);
    if (!flags[flag]) return;
    if (this.aroundCollections >= (flags.FullGCHeapDumpLimit || Infinity)) return;
    this.aroundCollections++;
    this.dump();
  }

  /** With HotSpot's messages. It never replaces a file, and only its owner may read one, since a heap holds secrets. */
  private dump(): void {
    const { HeapDumpGzipLevel: level, HeapDumpPath } = heapDumpFlags.read(this.parts.options.flags);
    const print = (line: string): void => this.parts.host.writeLine(1, line);
    const zlib = level > 0 ? (createRequire(import.meta.url)('node:zlib') as typeof Zlib) : undefined;
    const name = `java_pid${process.pid}.hprof${zlib ? '.gz' : ''}`;
    let path = HeapDumpPath.replaceAll('%p', String(process.pid)) || name;
    const start = performance.now();
    let fd: number | undefined;
    let size = 0;
    try {
      if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) path = join(path, name);
      if (this.written++ > 0) path += `.${this.written - 1}`;
      print(`Dumping heap to ${path} ...`);
      const file = (fd = openSync(path, 'wx', 0o600));
      writeHeapDump(this.runtime, (bytes) => {
        // A gzip file may be a series of members (RFC 1952).
        const stored = zlib?.gzipSync(bytes, { level }) ?? bytes;
        writeFileSync(file, stored);
        size += stored.length;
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
}

/** `-XX:GCEventsFile`: a line of JSON for each pause, and for each time that the heap runs out. */
export function recordEvents({ events }: Runtime, path: string): void {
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
