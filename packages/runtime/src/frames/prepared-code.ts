import { type Address, offsetBy } from '@tazza/heap-gc';
import { type Method, MethodRecord } from '@tazza/loader';

/** Bits of `MethodRecord.kind`, which the engine sets when it prepares a method. */
export const MethodKind = {
  /** TypeScript runs it. Its frame is at index 0 during the call, and at 1 with the result on its stack. */
  Native: 1,
  /** Its locking is not provably structured, so entry pushes a marker on the lock stack (JVMS 2.11.10). */
  ChecksMonitors: 2,
} as const;

/** Each bytecode index is this many bytes of prepared code. What lies before index 0 is the method's prologue. */
export const CODE_SCALE = 4;

/** Where the instruction at `bci` lies in a method's prepared code. */
export function pcAt(method: Method, bci: number): Address {
  return offsetBy(method.addressIn(MethodRecord.code), bci * CODE_SCALE);
}

/** The index of the instruction at `pc`, in the prepared code that has index 0 at `code`. -1 before the first. */
export function bciAt(code: number, pc: number): number {
  return pc === 0 || pc < code ? -1 : (pc - code) / CODE_SCALE;
}

/** The address of the word, after a method's prepared code, that counts how often a handler has caught an exception. */
export function handlerCounter(method: Method, handlerIndex: number): Address {
  return pcAt(method, (method.code?.bytecode.length ?? 0) + handlerIndex);
}
