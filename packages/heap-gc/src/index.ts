export type { Binding, CollectionEvent } from './binding.ts';
export type { FastPaths, SlowBarrier } from './fast-paths.ts';
export * from './layout.ts';
export { Memory } from './memory.ts';
export { defineRecord, type RecordLayout } from './record.ts';
