export { writeHeapDump } from './heap-dump.ts';
export type { ByteSink } from './hprof-writer.ts';
