import type { NativeTable } from '@tazza/runtime';
import { accessorNatives } from './accessors.ts';
import { arrayNatives } from './array.ts';
import { callerNatives } from './callers.ts';
import { classNatives } from './class.ts';
import { constantPoolNatives } from './constant-pool.ts';
import { memberNameNatives } from './member-name.ts';
import { memberNatives } from './members.ts';
import { nestingNatives } from './nesting.ts';
import { stackTraceNatives } from './stack-trace.ts';
import { stackWalkerNatives } from './stack-walker.ts';

export { LAMBDA_FACTORY, reflectField, reflectMethod } from './members.ts';
export { box, boxConstant } from './boxes.ts';
export { classModifiers } from './class.ts';
export { linkMember } from './member-linking.ts';
export { fillStackTraceElement } from './stack-trace.ts';
export { classArray } from './types.ts';

/** Core reflection, `java.lang.invoke`, stack traces and stack walking. */
export const reflectionNatives: NativeTable[] = [
  classNatives,
  nestingNatives,
  memberNatives,
  accessorNatives,
  arrayNatives,
  constantPoolNatives,
  callerNatives,
  memberNameNatives,
  stackTraceNatives,
  stackWalkerNatives,
];
