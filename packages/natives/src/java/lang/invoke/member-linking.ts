import { ReferenceKind } from '@tazza/classfile';
import {
  checkStaticness,
  type Field,
  type JavaClass,
  langError,
  type Method,
  selectSpecial,
  type Task,
} from '@tazza/loader';
import type { JavaAccess } from '@tazza/runtime';

/** The symbolic reference behind a method handle. */
export interface HandleReference {
  readonly kind: number;
  readonly type: JavaClass;
  readonly name: string;
  readonly descriptor: string;
}

function incompatible(message: string): never {
  throw langError('IncompatibleClassChangeError', message);
}

/**
 * Resolves the field or method of a method handle (JVMS 5.4.3.5), on behalf of `caller` if there is one. The library
 * checks the access to a field, and whether it is static.
 */
export function* linkMember(
  vm: JavaAccess,
  caller: JavaClass | undefined,
  { kind, type, name, descriptor }: HandleReference,
  constrainsLoaders = true,
): Task<Field | Method> {
  const { resolver } = vm;
  const holder = type.isArray ? vm.classes.boot('java/lang/Object') : type;
  yield* vm.linker.link(holder);
  if (kind <= ReferenceKind.PutStatic) {
    const field = yield* resolver.linkField(undefined, holder, name, descriptor);
    if (caller && constrainsLoaders) resolver.constrainLoaders(caller, type, field);
    return field;
  }

  if (kind === ReferenceKind.InvokeVirtual && holder.isInterface) {
    incompatible(`Found interface ${holder}, but class was expected`);
  }
  if (kind === ReferenceKind.InvokeInterface && !holder.isInterface) {
    incompatible(`Found class ${holder}, but interface was expected`);
  }
  const method = yield* resolver.linkMethod(undefined, holder, name, descriptor);
  if (caller) yield* resolver.checkMemberAccess(caller, type, method, descriptor);
  if (caller && constrainsLoaders) resolver.constrainLoaders(caller, type, method);
  checkStaticness(holder, method, kind === ReferenceKind.InvokeStatic);
  return kind === ReferenceKind.InvokeSpecial ? selectSpecial(caller ?? holder, holder, method) : method;
}
