import type { Address, Memory } from '@tazza/heap-gc';
import type { JavaClass } from '@tazza/loader';
import { Globals } from './globals.ts';
import type { Objects } from './heap/objects.ts';

/** The fields that generated code reads, and the global that holds the offset of each. */
const FIELDS: ReadonlyMap<string, readonly [string, Address]> = new Map([
  ['java/lang/invoke/MethodHandle', ['form', Globals.formOffset]],
  ['java/lang/invoke/LambdaForm', ['vmentry', Globals.vmentryOffset]],
  ['java/lang/invoke/MemberName', ['vmTarget', Globals.memberTargetOffset]],
  ['java/lang/ref/Reference', ['referent', Globals.referentOffset]],
]);

/** Tells generated code, which is older than any class, what it needs to know of a new one. */
export function noteLayout({ memory, objects }: { memory: Memory; objects: Objects }, javaClass: JavaClass): void {
  if (!javaClass.loader.isBoot) return;
  const known = FIELDS.get(javaClass.name);
  if (known) memory.setWord(known[1], 0, objects.fieldOf(javaClass, known[0]).offset);
  if (javaClass.name === '[Z') memory.setWord(Globals.booleanArrayClass, 0, javaClass.address);
}
