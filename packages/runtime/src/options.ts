import type { HeapOptions, Memory } from '@tazza/heap-gc';
import type { HiddenField, LoadingOptions } from '@tazza/loader';
import type { HashGenerator } from './globals.ts';
import type { EventLoop } from './interfaces.ts';

/** The plain data among a runtime's options. */
export interface RuntimeSettings {
  /** Zero, or holding a snapshot's memory below the heap. */
  readonly memory: Memory;
  /** All memory from `NATIVE_START` to the heap's `start` is for metadata, stacks and `Unsafe`. */
  readonly heap: Omit<HeapOptions, 'state'>;
  readonly loading: LoadingOptions;
  readonly eventLoop: EventLoop;
  /** Besides `RUNTIME_FIELDS`. */
  readonly hiddenFields: Readonly<Record<string, readonly HiddenField[]>>;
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
  /** Whether one on a virtual thread records those of its carrier too. */
  readonly showsCarrierFrames?: boolean;
  /** Whether even a string of Latin-1 takes two bytes for each character. */
  readonly hasWideStrings?: boolean;
  /** A constant of {@link HashGenerator}. The default is `random`. */
  readonly identityHashes?: keyof typeof HashGenerator;
  /** Ends each slice after this much fuel, and not by the clock. Little of it makes threads switch often. */
  readonly sliceFuel?: number;
  /** Prints a line of the VM's own on standard error. */
  warn(line: string): void;
}
