import type { FastPaths, SlowBarrier } from '@tazza/heap-gc';
import type { Method } from '@tazza/loader';
import { BYTES_PER_FUEL_SHIFT, Globals } from '@tazza/runtime';
import { cold, type Expr, load, shrU, type Signature, store, sub, Type } from '@tazza/wasm';

const { I32, I64, F64 } = Type;

/** Functions in TypeScript that generated code calls. None of them collects, throws or runs Java code. */
export const HOST_FUNCTIONS = {
  /** Zeroed memory, or 0 if the heap must be collected first or the zeroing would take long. */
  allocate: { params: [I32], result: I32 },
  /** `multianewarray` with that many lengths at `SCRATCH`. It gives 0 if it would have to collect or throw. */
  newArrays: { params: [I32, I32], result: I32 },
  barrier: { params: [I32, I32] },
  /** Hands a contended monitor on. */
  release: { params: [I32] },
  anyRemainder: { params: [F64, F64], result: F64 },
  /** The method that a class selects for a resolved one, or 0 if selection fails. */
  select: { params: [I32, I32], result: I32 },
  /** Runs a native method that only computes, with its arguments and then its result at `SCRATCH`. */
  runLeaf: { params: [I32] },
  /** Called with no fuel left. Gives more and returns 1, unless the slice is over. */
  refuel: { params: [], result: I32 },
  spin: { params: [] },
  unwind: { params: [I32] },
  passActivation: { params: [] },
} as const satisfies Record<string, Signature>;

/** Functions of the interpreter's module that both tiers call. */
export const HELPER_FUNCTIONS = {
  /** Runs a method whose arguments are at the stack pointer, and leaves its result there. */
  callInterpreted: { params: [I32, I32] },
  /** Returns 0, having copied nothing, if `System.arraycopy` would throw. */
  arraycopy: { params: [I32, I32, I32, I32, I32], result: I32 },
  /** `memmove`, quick for short runs. */
  copyBytes: { params: [I32, I32, I32] },
  /** A shallow copy, or 0 if the heap must be collected first. */
  clone: { params: [I32], result: I32 },
  /** The first of `count` bytes at which two runs differ, or `count`. */
  mismatch: { params: [I32, I32, I32], result: I32 },
  /** The first of `count` bytes that has that value, or `count`. */
  findByte: { params: [I32, I32, I32], result: I32 },
  /** The first of `count` bytes that is negative, or `count`. */
  findNegative: { params: [I32, I32], result: I32 },
  /** The first of `count` places at which another run of bytes, which is not empty, lies; or `count`. */
  findBytes: { params: [I32, I32, I32, I32], result: I32 },
  /** `String.hashCode` of `count` Latin-1 characters. */
  hashBytes: { params: [I32, I32], result: I32 },
  /** `ArraysSupport.vectorizedHashCode` on an address: the count, the initial value, and the code of the type. */
  hashElements: { params: [I32, I32, I32, I32], result: I32 },
  /** Copies `count` bytes to as many characters. */
  widen: { params: [I32, I32, I32] },
  /** Copies `count` characters to bytes, or returns 0 having copied none beyond the first that does not fit. */
  narrow: { params: [I32, I32, I32], result: I32 },
  /** Fills `count` bytes with a pattern of eight. */
  fill: { params: [I32, I32, I64] },
  /** Writes Base64: where to, the bytes, how many groups of three they make, and whether in the alphabet for URLs. */
  encodeBase64: { params: [I32, I32, I32, I32] },
  /** The reverse. It stops before a group with a character outside the alphabet, and returns the end of what it wrote. */
  decodeBase64: { params: [I32, I32, I32, I32], result: I32 },
  /** `drem` */
  remainder: { params: [F64, F64], result: F64 },
  // Compiled code has the usual case of each of these. A loop beside it would be unrolled by V8, and be mostly unused.
  /** Whether a class has a supertype that is not in its display. */
  isSecondary: { params: [I32, I32], result: I32 },
  /** As `select`, for an interface method. It looks in the IMT first. */
  selectByImt: { params: [I32, I32], result: I32 },
  /** Whether the running thread owns an object's monitor. */
  ownsMonitor: { params: [I32], result: I32 },
  /** Gives an object its identity hash, and returns that. */
  assignHash: { params: [I32], result: I32 },
  /** `BigInteger.implMulAdd` on addresses: adds a run of ints times a factor to another, and returns the carry. */
  multiplyAdd: { params: [I32, I32, I32, I64], result: I32 },
  /** Stores the product of two runs of digits, each given with its length. */
  multiply: { params: [I32, I32, I32, I32, I32] },
  /** `BigInteger.implMontgomeryMultiply` on addresses: the result, two factors, the modulus, their length, the inverse. */
  multiplyModulo: { params: [I32, I32, I32, I32, I32, I32] },
} as const satisfies Record<string, Signature>;

export type SupportFunction = keyof typeof HOST_FUNCTIONS | keyof typeof HELPER_FUNCTIONS;

/** What generated code has to work with. */
export interface Support {
  readonly heap: FastPaths;
  call(name: SupportFunction, ...args: Expr[]): Expr;
}

export function slowBarrier(support: Support): SlowBarrier {
  return (a, b) => cold(support.call('barrier', a, b));
}

export function global(name: keyof typeof Globals): Expr {
  return load(0, Globals[name]);
}

export function setGlobal(name: keyof typeof Globals, value: Expr): Expr {
  return store(0, Globals[name], value);
}

export function spend(fuel: Expr): Expr {
  return setGlobal('fuel', sub(global('fuel'), fuel));
}

export function spendOnBytes(count: Expr): Expr {
  return spend(shrU(count, BYTES_PER_FUEL_SHIFT));
}

/**
 * How the interpreter enters compiled code: the function takes a method's record, finds the arguments (or, at a loop
 * header, the whole frame) at the stack pointer, and pushes the result in their place.
 */
export const ENTRY_SIGNATURE: Signature = { params: [I32] };

/** What a compiler needs from the interpreter. */
export interface CompilerSupport {
  /** `MethodRecord.adapter` and `entry` index this. Slot 0 stays empty. */
  readonly table: WebAssembly.Table;
  readonly functions: Readonly<Record<SupportFunction, unknown>>;
  prepare(method: Method): void;
  /** Links an instruction that has not run, if that needs no class loading and does not fail. */
  linkIfLoaded(method: Method, bci: number): void;
}
