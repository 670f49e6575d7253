import type { CollectionEvent, HeapOptions, Memory } from '@tazza/heap-gc';
import type { HiddenField, JavaClass, LoadingOptions, Method, VerifierModule } from '@tazza/loader';
import type { CompilationEvent } from './compilation-events.ts';
import type { HashGenerator } from './globals.ts';
import type { Engine, EventLoop, Library } from './interfaces.ts';
import type { LibraryClass } from './method-table.ts';
import type { Native, NativeTable } from './native-methods.ts';
import type { Runtime } from './runtime.ts';
import type { JavaThread } from './threads/thread.ts';

export interface RuntimeOptions {
  /** Zero, or holding a snapshot's memory below the heap. */
  readonly memory: Memory;
  /** All memory from `NATIVE_START` to the heap's `start` is for metadata, stacks and `Unsafe`. */
  readonly heap: Omit<HeapOptions, 'state'>;
  readonly loading: LoadingOptions;
  readonly verifier: VerifierModule;
  readonly eventLoop: EventLoop;
  /** Besides `RUNTIME_FIELDS`. */
  readonly hiddenFields: Readonly<Record<string, readonly HiddenField[]>>;
  /** The library methods that the VM supplies. Earlier ones win. */
  readonly natives: readonly (NativeTable | LibraryClass)[];
  /** Asked for a native method that no table has. */
  readonly findNative?: (vm: Runtime, method: Method) => Native | undefined;
  /** These two are called last in the runtime's constructor, before any class is loaded. */
  createLibrary(vm: Runtime): Library;
  createEngine(vm: Runtime): Engine;
  readonly stackSize: number;
  readonly maxMetaspaceSize: number;
  /** For the records of classes alone. The default is no limit. */
  readonly maxClassSpaceSize?: number;
  /** Whether the classes of a dead loader stay. */
  readonly keepsClasses?: boolean;
  /** The milliseconds that an unused soft reference lasts, for each free MiB. The default is HotSpot's 1000. */
  readonly softReferenceLifetime?: number;
  /** 0 for no limit. */
  readonly maxStackTraceDepth: number;
  /** Which frames an exception records. The default is all but the hidden ones. */
  readonly stackTraces?: 'none' | 'all';
  /** Whether even a string of Latin-1 takes two bytes for each character. */
  readonly hasWideStrings?: boolean;
  /** A constant of {@link HashGenerator}. The default is `random`. */
  readonly identityHashes?: keyof typeof HashGenerator;
  /** Calls and loop iterations use it up. Little of it makes threads switch, and compiled code unwind, often. */
  /** Ends each slice after this much fuel, and not by the clock. */
  readonly sliceFuel?: number;
  /** Prints a line of the VM's own on standard error. */
  warn(line: string): void;
}

/** What can be listened to. A listener must not run Java code. */
export interface RuntimeEvents {
  classLoaded?(javaClass: JavaClass, source: string | undefined): void;
  classUnloading?(javaClass: JavaClass): void;
  /** A pause is about to begin, and the VM is at a safepoint. */
  collecting?(): void;
  /** Follows that, if the pause is a full collection. */
  collectingFully?(): void;
  collected?(event: CollectionEvent): void;
  compilation?(event: CompilationEvent): void;
  /** The heap is exhausted, and the VM is at a safepoint. */
  outOfMemory?(): void;
  /** At a safepoint, before `OutOfMemoryError` is thrown for want of heap or metaspace. It may halt the VM. */
  throwingOutOfMemory?(message: string): void;
  threadStarted?(thread: JavaThread): void;
  threadEnded?(thread: JavaThread): void;
}
