// Pictures of a VM as plain data, which can be posted to another thread.
export { type ClassEvent, ClassLog, type ClassPhase } from './class-log.ts';
export { type CodeView, viewCode } from './code.ts';
export { CompilationLog, type CompiledView, type CompilerEntry, type HotMethod } from './compilation-log.ts';
export type { PoolEntry } from './constant-pool.ts';
export {
  type GraphOptions,
  type HeapGraph,
  type ObjectOptions,
  type ObjectSlot,
  type ObjectView,
  viewHeapGraph,
} from './heap-graph.ts';
export { type HeapMap, type SpaceMap, viewHeapMap } from './heap-map.ts';
export { type ClassProgress, type ClassQuery, type LoaderView, viewClasses, viewLoaders } from './loaders.ts';
export { type MappedPause, MemoryLog, type MemoryView, type Sample } from './memory-log.ts';
export {
  type ClassView,
  type FieldView,
  type MethodView,
  type StaticView,
  type TableEntry,
  viewClass,
  viewStatics,
} from './method-area.ts';
export { type ClassName, isOfProgram, type MethodName, sourcePathOf } from './names.ts';
export { type FrameView, type SlotView, type ThreadLimits, type ThreadView, viewThreads } from './threads.ts';
export { describeThrowable, type ValueView } from './values.ts';
