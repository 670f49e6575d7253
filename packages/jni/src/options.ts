import type { Field, Method, Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import type { MappedRange } from './machine/process-memory.ts';
import type { Platform } from './platform.ts';

/** Where C runs: on the VM's own thread, on a thread for each Java thread, or on the first until it might hold that up. */
export type Mode = 'direct' | 'thread' | 'auto';

export interface BridgeOptions {
  readonly platform: Platform;
  readonly mode: Mode;
  /** `-Xcheck:jni` */
  readonly isChecked: boolean;
  /** `-XX:+Deterministic` */
  readonly isDeterministic?: boolean;
  /** The JDK whose own libraries may be loaded. `feature` is its release. */
  readonly jdk: { readonly home: string; readonly feature: number };
  /** The files that are mapped into linear memory at present. */
  readonly mappedFiles: readonly MappedRange[];
  /** Takes the reports of misuse. */
  print(text: string): void;
  /** Makes a `java.lang.reflect.Method` or `Constructor`. */
  reflectMethod(vm: Runtime, method: Method): Task<number>;
  reflectField(vm: Runtime, field: Field): Task<number>;
  /** Between the numbers in `FileDescriptor`s and those of the system, if they differ. */
  readonly descriptors?: { toSystem(vm: Runtime, fd: number): number; fromSystem(vm: Runtime, fd: number): number };
  /** Gives the running thread a `Thread`. A null group stands for the main one. */
  attachThread(group: number, name: string | undefined, isDaemon: boolean): Task;
}
