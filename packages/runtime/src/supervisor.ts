import type { ObjectReference } from '@tazza/heap-gc';
import type { JavaClass, LoaderData, Method } from '@tazza/loader';
import type { JavaThread } from './threads/thread.ts';

/** `MethodRecord.probes` points at a byte for each bytecode index. This many lie before it, for the prologue. */
export const PROBE_PADDING = 4;

/** A bit of `ThreadRecord.tracedBytes`. In every frame, index 0 and the instructions that return are traced too. */
export const TRACES_CALLS = 1;

/**
 * What a debugger hears of a running VM. It must not run Java code or allocate. To look at the stack it calls
 * `scheduler.interrupt`, and waits for {@link sliceLeft}.
 */
export interface Supervisor {
  /** The top frame is about to run an instruction that has a probe, or that lies within `ThreadRecord.tracedBytes`. */
  instructionReached(method: Method, bci: number): void;
  /** The exception has just become the pending one, and no frame has been left. */
  exceptionThrown(exception: ObjectReference): void;
  classLinked(javaClass: JavaClass): void;
  /** Its methods are about to lose their code. No compiled frames exist. */
  classWillChange(javaClass: JavaClass): void;
  classChanged(javaClass: JavaClass): void;
  /** Their records are about to be freed. */
  loadersUnloaded(loaders: ReadonlySet<LoaderData>): void;
  /** These two are about the virtual thread that is mounted on it, if there is one. */
  threadStarted(thread: JavaThread): void;
  threadEnded(thread: JavaThread): void;
  /** The running thread has taken up the frames of a virtual thread, or is its own `Thread` again. */
  mountChanged?(thread: JavaThread): void;
  /** Not called when an interrupted slice goes on. */
  sliceBegins(thread: JavaThread): void;
  /** No thread is running. The slice was only interrupted if the thread has `savedFuel`. */
  sliceLeft(thread: JavaThread): void;
}
