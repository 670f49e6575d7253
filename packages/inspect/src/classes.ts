// What the class file and the method area say of a class, in the terms that tools use.
import { Access, disassembleCode, type LocalVariable, u2 } from '@tazza/classfile';
import { ClassState, type JavaClass, type Method } from '@tazza/loader';
import { checkClass, checkMethod } from './checks.ts';

export type ClassStatus = 'loaded' | 'linked' | 'initialized' | 'erroneous';

/** A class whose initializer is running is only linked. */
export function statusOf(type: JavaClass): ClassStatus {
  checkClass(type);
  const { state } = type;
  if (state === ClassState.Loaded) return 'loaded';
  if (state === ClassState.Erroneous) return 'erroneous';
  return state === ClassState.Initialized ? 'initialized' : 'linked';
}

/** The flags of the declaration, which for a nested class are in its InnerClasses attribute (JVMS 4.7.6). */
export function modifiersOf(type: JavaClass): number {
  checkClass(type);
  if (type.isPrimitive) return Access.Public | Access.Abstract | Access.Final;
  if (!type.hasFile) {
    const visibility = modifiersOf(type.elementType) & (Access.Public | Access.Private | Access.Protected);
    return visibility | Access.Abstract | Access.Final;
  }
  const { innerClasses, pool, name, accessFlags } = type.file;
  const own = innerClasses.find(({ inner }) => pool.className(inner) === name);
  return (own?.accessFlags ?? accessFlags) | (accessFlags & Access.Super);
}

/** The LocalVariableTable, with the signatures of the LocalVariableTypeTable (JVMS 4.7.14). */
export function variablesOf(method: Method): (LocalVariable & { signature: string | undefined })[] {
  checkMethod(method);
  const { code, holder } = method;
  const signatures = new Map<string, string>();
  for (const { name, contents } of code?.attributes ?? []) {
    if (name !== 'LocalVariableTypeTable') continue;
    for (let at = 2; at < contents.length; at += 10)
      signatures.set(`${u2(contents, at)} ${u2(contents, at + 8)}`, holder.file.pool.utf8(u2(contents, at + 6)));
  }
  return (code?.localVariables ?? []).map((variable) => ({
    ...variable,
    signature: signatures.get(`${variable.start} ${variable.slot}`),
  }));
}

/**
 * The method itself, unless its class has been redefined since it was called. Then it is the method that took its place,
 * if that has the same instructions, and otherwise undefined: it is obsolete.
 */
export function currentVersionOf(method: Method): Method | undefined {
  checkMethod(method);
  const current = method.holder.current.methodAt(method.index);
  if (current.info === method.info || !current.code || !method.code) return current;
  const [before, after] = [method.code, current.code].map((code) => JSON.stringify(disassembleCode(code)));
  return before === after ? current : undefined;
}
