// Reading and setting what is in a VM.
export { Inspector } from './inspector.ts';
export type { InspectedThread, ThreadState } from './inspected-thread.ts';
export type { FrameHandler, Slot, StackFrame, Variable } from './stack-frame.ts';
export type { JavaValue } from './values.ts';
export { InspectionError, type Refusal } from './errors.ts';

// Classes and their members.
export type { Field, JavaClass, Method } from '@tazza/loader';
export { type ClassStatus, currentVersionOf, modifiersOf, statusOf, variablesOf } from './classes.ts';

// Stopping and stepping it.
export { Debugger } from './debug/debugger.ts';
export type { DebugEvent, Hit, Location, Moment, Request, RequestSpec } from './debug/events.ts';
export type { Invocation, Outcome } from './debug/interventions.ts';

// Dumps and profiles.
export { formatClassHistogram } from './class-histogram.ts';
export type { CpuProfile } from './cpu-profile.ts';
export { writeHeapDump } from './heap-dump.ts';
export type { ByteSink } from './hprof-writer.ts';
export { Profiler, tick, type Ticker } from './profiler.ts';
export { formatThreadDump, type ThreadDumpOptions } from './thread-dump.ts';
