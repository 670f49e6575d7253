export { writeHeapDump } from './heap-dump.ts';
export type { ByteSink } from './hprof-writer.ts';
export { formatClassHistogram } from './class-histogram.ts';
export type { CpuProfile } from './cpu-profile.ts';
export { Profiler, tick, type Ticker } from './profiler.ts';
export { formatThreadDump, type ThreadDumpOptions } from './thread-dump.ts';
