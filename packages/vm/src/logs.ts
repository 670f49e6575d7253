import { formatLogHeader, formatLogLine } from '@tazza/heap-gc';
import type { JavaClass } from '@tazza/loader/internal';
import type { Runtime } from '@tazza/runtime/internal';
import type { VmParts } from './assemble.ts';

/** `-verbose:class` and `-Xlog:gc`, in the format of HotSpot's unified logging. A log listens from when it is first on. */
export class Logs {
  readonly #vm: Runtime;
  readonly #print: (line: string) => void;
  readonly #writeGcLog: (line: string) => void;
  /** In real milliseconds, even in a deterministic run. */
  readonly #uptime: () => number;
  #classes: boolean | undefined;
  #collections: boolean | undefined;

  constructor(vm: Runtime, { options, host, writeGcLog }: VmParts) {
    this.#vm = vm;
    const start = host.eventLoop.now();
    this.#uptime = () => host.eventLoop.now() - start;
    this.#print = (line) => host.writeLine(1, line);
    this.#writeGcLog = writeGcLog ?? this.#print;
    if (options.gcLog) {
      this.collections = true;
      this.#writeGcLog(formatLogHeader(vm.heap.collectorName));
    }
    if (options.verboseClass) {
      this.classes = true;
      const restored = vm.area.bootLoader.classRecords.reverse().map((record) => vm.area.classAt(record));
      for (const type of restored) if (type.hasFile) this.#logClass(type, 'shared objects file');
    }
  }

  get classes(): boolean {
    return this.#classes === true;
  }

  set classes(isOn: boolean) {
    const { events } = this.#vm;
    const { classLoaded } = events;
    if (this.#classes === undefined) {
      events.classLoaded = (type, source) => {
        classLoaded?.(type, source);
        if (this.#classes) this.#logClass(type, source);
      };
    }
    this.#classes = isOn;
  }

  get collections(): boolean {
    return this.#collections === true;
  }

  set collections(isOn: boolean) {
    if (this.#collections === undefined) {
      this.#vm.collector.pauses.listeners.push(({ event }) => {
        if (this.#collections) this.#writeGcLog(formatLogLine(event, performance.now() - this.#uptime()));
      });
    }
    this.#collections = isOn;
  }

  #logClass(type: JavaClass, source = '__JVM_DefineClass__'): void {
    const seconds = (this.#uptime() / 1000).toFixed(3);
    this.#print(`[${seconds}s][info][class,load] ${type} source: ${source}`);
  }
}

/** `-XX:+PrintUnwinds` */
export function printUnwinds({ unwinder }: Runtime, { host }: VmParts): void {
  const counts = [...unwinder.counts].sort((a, b) => b[1] - a[1]);
  host.writeLine(2, `Unwinds of compiled frames: ${counts.reduce((sum, [, count]) => sum + count, 0)}`);
  for (const [cause, count] of counts) host.writeLine(2, `${String(count).padStart(10)}  ${cause}`);
}
