import type { JavaClass } from '@tazza/loader';
import { Globals } from './globals.ts';
import type { Runtime } from './runtime.ts';

/** The fields that generated code reads, and the global that holds the offset of each. */
const FIELDS: ReadonlyMap<string, readonly [string, number]> = new Map([
  ['java/lang/invoke/MethodHandle', ['form', Globals.formOffset]],
  ['java/lang/invoke/LambdaForm', ['vmentry', Globals.vmentryOffset]],
  ['java/lang/invoke/MemberName', ['vmTarget', Globals.memberTargetOffset]],
  ['java/lang/ref/Reference', ['referent', Globals.referentOffset]],
]);

/** Tells generated code, which is older than any class, what it needs to know of a new one. */
export function noteLayout({ memory, objects }: Runtime, javaClass: JavaClass): void {
  if (!javaClass.loader.isBoot) return;
  const known = FIELDS.get(javaClass.name);
  if (known) memory.u32[known[1] >>> 2] = objects.fieldOf(javaClass, known[0]).offset;
  if (javaClass.name === '[Z') memory.u32[Globals.booleanArrayClass >>> 2] = javaClass.address;
}
