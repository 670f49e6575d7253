import type { ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, type JavaError, langError, type Task } from '@tazza/loader';
import type { HeapAccess, JavaAccess } from '@tazza/runtime';

export function illegalArgument(message?: string): JavaError {
  return langError('IllegalArgumentException', message);
}

/** A `Class[]`. */
export function classArray(vm: HeapAccess, types: readonly JavaClass[]): ObjectReference {
  return vm.objects.arrayOf(
    '[Ljava/lang/Class;',
    types.map(({ mirror }) => mirror),
  );
}

/** The types that descriptors mean in a class. */
export function* loadTypes(vm: JavaAccess, { loader }: JavaClass, descriptors: readonly string[]): Task<JavaClass[]> {
  const types = [];
  for (const descriptor of descriptors) types.push(yield* vm.classes.loadType(loader, descriptor));
  return types;
}

/** A class of the boot loader that is ready to have instances. */
export function* initialized(vm: JavaAccess, name: string): Task<JavaClass> {
  const type = vm.classes.boot(name);
  if (!type.isInitialized) yield* vm.initialize(type);
  return type;
}

/** An instance with the given fields, built without a constructor. */
export function instanceWith(
  vm: HeapAccess,
  type: JavaClass,
  fields: Record<string, number | boolean>,
): ObjectReference {
  const object = vm.objects.newInstance(type);
  for (const name in fields) vm.objects.set(object, name, fields[name]);
  return object;
}

export function bytesOrNull(vm: HeapAccess, bytes: Uint8Array | undefined): ObjectReference {
  return bytes ? vm.objects.newBytes(bytes) : 0;
}

export function internOrNull(vm: HeapAccess, text: string | undefined): ObjectReference {
  return text === undefined ? 0 : vm.strings.intern(text);
}
