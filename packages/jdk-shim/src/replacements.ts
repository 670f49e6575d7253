import type { NativeTable } from '@tazza/runtime';

/** Methods of the library that have bytecode and run as natives all the same, each with its reason. */
export const replacements: readonly NativeTable[] = [];
