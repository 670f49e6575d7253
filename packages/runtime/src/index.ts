export type { CallDecision, CompilationEvent } from './compilation-events.ts';
export { constantSlot } from './constants.ts';
export type { Backtrace, BacktraceEntry } from './exceptions/backtrace.ts';
export { exitMonitors, findHandler, resolvedClass } from './exceptions/dispatch.ts';
export { Thrown } from './exceptions/thrown.ts';
export { argumentTypes, FrameTypes, SlotType } from './frames/frame-types.ts';
export { constantType, SHUFFLES, slotsOf, type StackEffect, stackEffect, typeLetter } from './frames/stack-effects.ts';
export { type Frame, FrameRecord, JavaStack, STACK_SLACK, StackRecord } from './frames/stack.ts';
export { walkStack } from './frames/walk.ts';
export * from './globals.ts';
export type { Pause } from './heap/pauses.ts';
export { Pressure } from './heap/pressure.ts';
export { Handle } from './heap/handles.ts';
export * from './interfaces.ts';
export {
  BLOCKED,
  type Blocked,
  LONGEST_LEAF_RUN,
  type Native,
  type NativeResult,
  type NativeTable,
} from './native-methods.ts';
export { type RuntimeEvents, type RuntimeOptions } from './options.ts';
export { redefineClasses } from './redefinition.ts';
export { Runtime } from './runtime.ts';
export { PROBE_PADDING, type Supervisor, TRACES_CALLS } from './supervisor.ts';
export { type Activation, Call, SAFEPOINT, SUSPEND } from './tasks.ts';
export { BYTES_PER_FUEL_SHIFT, MOST_OVERDRAWN, PIECE_BYTES } from './threads/fuel.ts';
export { LockGraph } from './threads/lock-graph.ts';
export { LockEntry } from './threads/lock-stack.ts';
export { JavaThread, Phase, ThreadRecord, ThreadStatus } from './threads/thread.ts';
export { type Argument, readSlot, readValue, type Value, writePrimitive, writeSlot } from './values.ts';
