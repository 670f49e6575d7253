import type { Field, JavaClass, Method } from '@tazza/loader';
import type { JavaAccess, Native, Runtime, ThreadAccess } from '@tazza/runtime';
import type { ProcessMemory } from '../machine/process-memory.ts';
import type { BridgeOptions } from '../options.ts';
import type { Machine } from '../machine/machine.ts';
import type { Platform } from '../platform.ts';
import type { Reports } from '../reports.ts';
import type { Loans } from './loans.ts';
import type { MemberIds } from './members.ts';
import type { References } from './references.ts';

/** What C can reach of a VM. */
export type BridgedVm = JavaAccess &
  ThreadAccess &
  Pick<Runtime, 'backtraces' | 'collector' | 'library' | 'natives' | 'options' | 'tasks'>;

/** What the `JNIEnv`s of all threads share. */
export interface Shared {
  readonly vm: BridgedVm;
  readonly options: BridgeOptions;
  readonly machine: Machine;
  readonly platform: Platform;
  readonly isChecked: boolean;
  readonly memory: ProcessMemory;
  readonly references: References;
  readonly loans: Loans;
  readonly reports: Reports;
  readonly methods: MemberIds<Method>;
  readonly fields: MemberIds<Field>;
  /** The versions of JNI that a library may ask for, oldest first. */
  readonly versions: readonly number[];
  /** Faster than the boot loader's own dictionary. */
  bootClass(name: string): JavaClass;
  /** The body of a method that is the C function at that address. */
  nativeAt(method: Method, address: number): Native;
}
