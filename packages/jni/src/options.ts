import type { ClassLibrary } from './class-library.ts';
import type { MappedRange } from './machine/process-memory.ts';
import type { Mode } from './mode.ts';
import type { Platform } from './platform.ts';

/** Between the numbers in `FileDescriptor`s and those of the system. */
export interface Descriptors {
  toSystem(fd: number): number;
  fromSystem(fd: number): number;
}

export interface BridgeOptions {
  readonly platform: Platform;
  /** `auto` unless given. */
  readonly mode?: Mode;
  /** `-Xcheck:jni` */
  readonly isChecked?: boolean;
  /** `-XX:+Deterministic` */
  readonly isDeterministic?: boolean;
  /** Without one, native methods are sought in the libraries that the bridge has initialized for their loader. */
  readonly library?: ClassLibrary;
  /** The files that are mapped into linear memory at present. */
  readonly mappedFiles?: readonly MappedRange[];
  /** If the VM numbers its files in its own way. */
  readonly descriptors?: Descriptors;
  /** Takes the reports of misuse, which go to the console otherwise. */
  readonly print?: (text: string) => void;
}
