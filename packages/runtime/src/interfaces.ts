import type { ClassFile } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import { type HiddenField, type JavaClass, type LoaderData, type Method, type Task } from '@tazza/loader';
import type { JavaThread } from './threads/thread.ts';

/** A call in progress in compiled code. */
export interface CompiledCall {
  /** Its method, and those that it is inlined into. */
  readonly frame: InlinedFrame;
  /** What its function takes of the `HostStack`. */
  readonly frameUnits: number;
}

/** A method within compiled code, and where it stands. */
export interface InlinedFrame {
  readonly method: Method;
  readonly bci: number;
  readonly caller: InlinedFrame | undefined;
}

/** Runs bytecode. */
export interface Engine {
  /** Runs the current thread from its top frame until the status is `Unwinding`. */
  run(): void;
  /** Gives the method prepared code, if it has none. */
  prepare(method: Method): void;
  /** From now on it tells the `Supervisor` of instructions, at some cost. No slice may be in progress. */
  enableProbes(): void;
  /** How many `monitorenter`s a frame has yet to undo at that instruction, unless the method `ChecksMonitors`. */
  monitorDepth(method: Method, bci: number): number;
}

/** Keeps accounts by thread. It must not run Java code. */
export interface SliceObserver {
  sliceStarted?(thread: JavaThread): void;
  sliceEnded?(thread: JavaThread): void;
}

/** Is shown some of the objects that the program allocates. It must not run Java code. */
export interface AllocationSampler {
  /** Asked when the allocation buffer is used up. If so, compiled code leaves that allocation to the interpreter. */
  readonly isDue: boolean;
  /** The running thread is about to allocate, and its stack can be walked. */
  sample(type: JavaClass, size: number): void;
}

/** Compiles what the engine finds hot. */
export interface Compiler {
  /** The milliseconds that it has worked, the size of the code in use, and what it holds for classes that can die. */
  readonly totals: { readonly time: number; readonly codeBytes: number; readonly unloadableBytes: number };
  methodIsHot(method: Method): void;
  /** The table index of code that takes over a frame at that loop header, or 0. */
  loopIsHot(method: Method, bci: number, iterations: number): number;
  /** What compiled code means by a word that it has put at `HostStack.CALL_SITES`. */
  callAt(site: number): CompiledCall;
  /** Compiled code is leaving through a site. */
  unwind(site: number): void;
  classDefined(javaClass: JavaClass): void;
  /** An agent is about to redefine them: all code that holds or inlines their methods must go. */
  classesWillChange(classes: ReadonlySet<JavaClass>): void;
  /**
   * Drops the code that holds or inlines `method`, or else all code, for a `Supervisor`. While the VM has one, new code
   * keeps every local variable, leaves `athrow` to the interpreter, and holds no method that has probes.
   */
  discardCode(method?: Method): void;
  loadersUnloaded(loaders: ReadonlySet<LoaderData>): void;
  /** A slice has ended, and no compiled code is running. */
  sliceEnded(): void;
}

/** How to make a linked call: invoke `method`, with `appendix` as a last argument unless it is null. */
export interface LinkedCall {
  method: Method;
  appendix: ObjectReference;
}

/** The parts of linking that `java.lang.invoke` does. The references that they return are not rooted. */
export interface DynamicLinker {
  /** Links one `invokedynamic` instruction (JVMS 5.4.3.6). `index` is its entry in the constant pool. */
  linkCallSite(from: JavaClass, index: number): Task<LinkedCall>;
  /** Links a call of `MethodHandle.invoke`, `invokeExact` or an access mode of `VarHandle`. */
  linkMethod(from: JavaClass, method: Method, descriptor: string): Task<LinkedCall>;
  /** Gives a method to a `MemberName` that was called and has none. */
  linkMemberName(memberName: ObjectReference): Task;
  /** Resolves a MethodType, MethodHandle or Dynamic entry, with no caching. A primitive comes boxed. */
  resolveConstant(from: JavaClass, index: number): Task<ObjectReference>;
}

/** What the runtime needs of the library's virtual threads. Each method takes a `VirtualThread`, and runs no Java code. */
export interface VirtualThreadLibrary {
  /** Whether one leaves its carrier to wait on or for a monitor, and takes those that it holds along (JEP 491). */
  readonly unmountsForMonitors: boolean;
  continuationOf(thread: ObjectReference): ObjectReference;
  /** The `ThreadStatus` of one that is not mounted, or 0 before it starts. */
  statusOf(thread: ObjectReference): number;
  groupOf(thread: ObjectReference): ObjectReference;
  /** False while the library is parking it, or making it yield. */
  isRunning(thread: ObjectReference): boolean;
  /** Its frames have been frozen to wait for a monitor. The library goes on to unmount it. */
  noteBlocking(thread: ObjectReference): void;
  /** The same in `Object.wait`. `timeout` is in milliseconds, or `Infinity`. */
  noteWaiting(thread: ObjectReference, timeout: number): void;
  noteNotified(thread: ObjectReference): void;
  /** Has the library run it again, to try for its monitor. */
  unblock(thread: ObjectReference): void;
}

/** What the runtime needs that differs between releases of the class library. */
export interface Library extends DynamicLinker {
  /** A class file with any members that the library expects the VM to add. */
  extendClass?(file: ClassFile, superclass: JavaClass | undefined): ClassFile;
  /** Sets the Java fields of a new mirror, but for `classLoader` and `module`. */
  fillMirror(javaClass: JavaClass): void;
  /** Stores a `ThreadStatus` where `Thread.getState` reads it. */
  setThreadStatus(threadObject: ObjectReference, status: number): void;
  /** The object with a `Thread`'s `threadStatus`, `daemon`, `priority` and `group`: itself, another, or null as yet. */
  threadFields(threadObject: ObjectReference): ObjectReference;
  isVirtualThread(object: ObjectReference): boolean;
  /** It is used only once the library has initialized `Continuation`. */
  readonly virtualThreads?: VirtualThreadLibrary;
  /** The stack or the heap has run out, so the library may fail to undo the current thread's bindings as it unwinds. */
  forgetScopedValues?(): void;
  /** The children of a `ThreadGroup`. */
  subgroupsOf(group: ObjectReference): ObjectReference[];
  /** Gives the current thread, which has none, a daemon `Thread` in the system group. */
  attachSystemThread(name: string): Task;
  /** Whether the library generated the class to reach members past access control. */
  bypassesAccessControl(javaClass: JavaClass): boolean;
}

/** The host's event loop. */
export interface EventLoop {
  /** Milliseconds on a clock that never goes back. */
  now(): number;
  /** For a clock that does not run by itself: the VM has worked or waited for about that long. */
  advance?(milliseconds: number): void;
  /** Runs `callback` once pending events have had their turn. */
  defer(callback: () => void): void;
  /** Returns a function that cancels it. */
  setTimer(callback: () => void, milliseconds: number): () => void;
}

/** The fields that the runtime adds to classes of the library. */
export const RUNTIME_FIELDS: Readonly<Record<string, readonly HiddenField[]>> = {
  'java/lang/Class': [
    { name: 'vmClass', descriptor: 'I' },
    { name: 'vmSize', descriptor: 'I' },
    { name: 'vmStaticReferences', descriptor: 'I' },
  ],
  'java/lang/ClassLoader': [{ name: 'vmData', descriptor: 'I' }],
  'java/lang/Module': [{ name: 'vmModule', descriptor: 'I' }],
  // `vmTarget` is a method's record; `vmIndex` a field's offset.
  'java/lang/invoke/MemberName': [
    { name: 'vmTarget', descriptor: 'I' },
    { name: 'vmIndex', descriptor: 'I' },
  ],
  'java/lang/invoke/ResolvedMethodName': [{ name: 'vmTarget', descriptor: 'I' }],
  'jdk/internal/vm/Continuation': [{ name: 'vmPins', descriptor: 'I' }],
  'jdk/internal/vm/StackChunk': [
    { name: 'vmWords', descriptor: '[I' },
    { name: 'vmReferences', descriptor: '[Ljava/lang/Object;' },
    { name: 'vmLocks', descriptor: 'I' },
    { name: 'vmWaiter', descriptor: 'I' },
  ],
};
