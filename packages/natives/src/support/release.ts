import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';

/** How a release's jdk.jfr speaks to its VM. */
export interface RecorderTraits {
  /** An event class has an `EventHandler`, and its writer commits with no call of the VM. */
  readonly hasEventHandlers: boolean;
  /** `JFR.view` */
  readonly hasViews: boolean;
  /** What each entry of `metadata.bin` has. */
  readonly hasInternalTypes: boolean;
  readonly hasLevels: boolean;
  /** A writer must be told that its thread is virtual. */
  readonly pinsWriters: boolean;
  /** Of a diagnostic command. */
  readonly helpMethod: string;
}

/**
 * What natives must know that differs between releases of the class library. `@tazza/jdk-shim` has the answers. Give
 * them to a VM with `vm.provide`.
 */
export abstract class Release {
  abstract readonly hasVirtualThreads: boolean;
  /** Whether it can describe their scheduler and pollers, for `jcmd`. */
  abstract readonly describesVirtualThreads: boolean;
  /** Whether a stack walk fills `ClassFrameInfo`s. If not, it gives bare classes, or frames with a `MemberName`. */
  abstract readonly hasClassFrames: boolean;
  /** Which fields `UnixFileAttributes` has for the time of birth, besides its seconds. */
  abstract readonly birthTime: { readonly hasNanoseconds: boolean; readonly hasFlag: boolean };
  /** Whether `sun.font` shapes text through the foreign linker, unless `SunLayoutEngine.useFFM` is cleared. */
  abstract readonly shapesThroughLinker: boolean;
  /** Whether `Font2D` has `charToGlyphRaw`. Shaping then hides ignorable characters, in the place of the mapper. */
  abstract readonly hasRawGlyphs: boolean;
  abstract readonly recorder: RecorderTraits;
  /** A direct buffer over memory that it does not own. */
  abstract newDirectBuffer(address: bigint, capacity: number): Task<ObjectReference>;
  /** The bit of `UnixNativeDispatcher` that says that a call such as `OPENAT` works, or 0 if the library does not ask. */
  abstract capabilityBit(name: string): number;
  /** The message of the `IOException` for a program that cannot be started. */
  abstract spawnFailure(errno: number, reason: string): string;
}
