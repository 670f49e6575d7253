// For a VM.
export type { Binding, CollectionEvent } from './binding.ts';
export { builtInCollectors, DEFAULT_COLLECTOR } from './collectors/index.ts';
export { type CollectorContext, type PauseLabel, reservationFor } from './context.ts';
export { CollectorError, HeapExhausted } from './errors.ts';
export type { FastPaths, SlowBarrier } from './fast-paths.ts';
export { type CollectionRequest, Heap } from './heap.ts';
export * from './layout.ts';
export { Memory } from './memory.ts';
export { HEAP_STATE_BYTES, type HeapOptions, type StressOptions, type WorkerHost } from './options.ts';
export { defineRecord, type RecordLayout } from './record.ts';

// For a collector.
export { type Barrier, type BarrierHook, rememberingBarrier, SnapshotBarrier } from './barriers.ts';
export type { Collector, CollectorDefinition, InlineAllocator, MemoryPool } from './collector.ts';
export { BumpSpace } from './spaces/bump-space.ts';
export { Trace, type Tracer } from './tracing/trace.ts';
