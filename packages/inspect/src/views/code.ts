import { type CodeAttribute, disassembleCode, type DisassembledInstruction } from '@tazza/classfile';
import { check, checkInspector } from '../checks.ts';
import type { Inspector } from '../inspector.ts';
import { findClass, type MethodName, nameMethod, sourcePathOf } from './names.ts';

export interface CodeView {
  readonly method: MethodName;
  readonly sourcePath: string | undefined;
  /** Empty for a native or abstract method. `line` is -1 if the class does not say. */
  readonly instructions: readonly (DisassembledInstruction & { readonly line: number })[];
}

/** The bytecode of a method, or undefined if its class is not loaded. */
export function viewCode(inspector: Inspector, classKey: string, index: number): CodeView | undefined {
  checkInspector(inspector);
  const { vm } = inspector;
  check(typeof classKey === 'string', 'classKey', 'the `key` of a class, such as viewClasses gives');
  const holder = findClass(vm, classKey);
  if (!holder?.file.methods[index]) return undefined;
  const method = holder.methodAt(index);
  const { code } = method;
  const lineOf = (bci: number): number => (code as CodeAttribute).lineNumberAt(bci);
  return {
    method: nameMethod(method),
    sourcePath: sourcePathOf(holder),
    instructions: (code ? disassembleCode(code) : []).map((one) => ({ ...one, line: lineOf(one.bci) })),
  };
}
