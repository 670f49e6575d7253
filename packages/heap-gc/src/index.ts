export * from './addresses.ts';
// For a VM.
export type { Binding, CollectionEvent } from './binding.ts';
export { checkCollector } from './check-collector.ts';
export { builtInCollectors, DEFAULT_COLLECTOR } from './collectors/index.ts';
export { type CollectorContext, type PauseLabel, reservationFor } from './context.ts';
export { CollectorError, HeapExhausted } from './errors.ts';
export type { Barrier, BarrierHook, FastPaths, InlineAllocator, SlowBarrier } from './fast-paths.ts';
export { type CollectionRequest, Heap, type HeapOptions } from './heap.ts';
export * from './layout.ts';
export { describeCollector, describePause, describePauseStart, formatLogHeader, formatLogLine } from './log.ts';
export { Memory, type Range } from './memory.ts';
export { HEAP_STATE_BYTES, type StressOptions, type WorkerHost } from './options.ts';
export type { Generation, SpaceOutline, TakenRange } from './outline.ts';
export { defineRecord, type RecordLayout } from './record.ts';

// For a collector.
export * as wasm from '@tazza/wasm';
export { rememberingBarrier, SnapshotBarrier } from './barriers.ts';
export type { Collector, CollectorDefinition, MemoryPool } from './collector.ts';
export { Crew } from './kernels/crew.ts';
export { BumpSpace } from './spaces/bump-space.ts';
export { CardTable } from './spaces/card-table.ts';
export { Generations } from './spaces/generations.ts';
export { PageSpace } from './spaces/page-space.ts';
export { type Region, type RegionKind, RegionSpace } from './spaces/region-space.ts';
export { Compactor, type Slide } from './tracing/compactor.ts';
export { CopyBuffer, Evacuator, Zone } from './tracing/evacuator.ts';
export { MarkBitmap } from './tracing/mark-bitmap.ts';
export { Marker } from './tracing/marker.ts';
export { Trace, type Tracer } from './tracing/trace.ts';
export { Worklist } from './tracing/worklist.ts';

// `-XX` flags.
export { heapFlagSets } from './flag-sets.ts';
export {
  declareFlags,
  type FlagDeclaration,
  type FlagSet,
  flagValue,
  type FlagValues,
  type GivenFlags,
} from './flags.ts';
export { budgetFlags, determinismFlags } from './heap-flags.ts';
export { collectorOfFlag } from './hotspot-names.ts';
