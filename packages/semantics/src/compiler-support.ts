import type { Method } from '@tazza/loader';
import { type Signature, Type } from '@tazza/wasm';
import type { Intrinsic } from './intrinsic.ts';
import type { Helper } from './support.ts';

/**
 * How the interpreter enters compiled code: the function takes a method's record, finds the arguments (or, at a loop
 * header, the whole frame) at the stack pointer, and pushes the result in their place.
 */
export const ENTRY_SIGNATURE: Signature = { params: [Type.I32] };

/** What a compiler needs from the interpreter. */
export interface CompilerSupport {
  /** `MethodRecord.adapter` and `entry` index this. Slot 0 stays empty. */
  readonly table: WebAssembly.Table;
  /** The {@link helpers} and every `SupportFunction`, by name. */
  readonly functions: Readonly<Record<string, unknown>>;
  /** Those of all the VM's intrinsics. */
  readonly helpers: readonly Helper[];
  /** The intrinsic that is declared for the method. */
  intrinsicOf(method: Method): Intrinsic | undefined;
  prepare(method: Method): void;
  /** Links an instruction that has not run, if that needs no class loading and does not fail. */
  linkIfLoaded(method: Method, bci: number): void;
}
