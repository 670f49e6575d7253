import type { Runtime } from '@tazza/runtime';
import type { VmParts } from './assemble.ts';

/** `-verbose:class` and `-Xlog:gc`, in the format of HotSpot's unified logging. */
export function attachLogs({ events, scheduler }: Runtime, { options, host, writeGcLog }: VmParts): void {
  const start = scheduler.now();
  const print = (line: string): void => host.writeLine(1, line);
  const decorate = (tags: string, text: string): string =>
    `[${((scheduler.now() - start) / 1000).toFixed(3)}s][info][${tags}] ${text}`;
  if (options.verboseClass) {
    events.classLoaded = (type, source) =>
      print(decorate('class,load', `${type} source: ${source ?? '__JVM_DefineClass__'}`));
  }
  if (options.gcLog) events.collected = (event) => (writeGcLog ?? print)(decorate('gc', JSON.stringify(event)));
}
