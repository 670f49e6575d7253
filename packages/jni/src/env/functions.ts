import type { Task } from '@tazza/loader';
import type { Argument } from '@tazza/runtime';
import type { Arguments } from './arguments.ts';
import type { Environment } from './environment.ts';

export type Outcome = Argument | undefined | void;

/**
 * A function that C calls: the type of its result, and its body. A type is a descriptor's letter, `P` for a pointer or
 * {@link STATUS}. `L` gives an object, which C gets as a local reference. What the body throws becomes the pending
 * exception, and C then gets zero, or for a status `JNI_ERR`.
 */
export type JniFunction = readonly [
  result: string,
  body: (env: Environment, args: Arguments) => Outcome | Task<Outcome>,
];

export type JniFunctions = Readonly<Record<string, JniFunction>>;

export const STATUS = 'status';
export const Status = { OK: 0, ERR: -1, EDETACHED: -2, EVERSION: -3, EEXIST: -5 } as const;

/** The words for types in the names of functions, in the order of the table, with their letters. */
export const PRIMITIVES = Object.entries({
  Boolean: 'Z',
  Byte: 'B',
  Char: 'C',
  Short: 'S',
  Int: 'I',
  Long: 'J',
  Float: 'F',
  Double: 'D',
});
export const VALUES: readonly [string, string][] = [['Object', 'L'], ...PRIMITIVES];

/** `L` for any reference type. */
export function letterOf(descriptor: string): string {
  return descriptor[0] === '[' ? 'L' : descriptor[0];
}

/** The functions that `define` gives for each type. */
export function forEachType(
  types: readonly [string, string][],
  define: (word: string, letter: string) => JniFunctions,
): JniFunctions {
  return Object.assign({}, ...types.map(([word, letter]) => define(word, letter)));
}
