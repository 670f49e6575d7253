import type { ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, langError } from '@tazza/loader';
import type { HeapAccess } from '@tazza/runtime';

export function nonNull(object: ObjectReference): ObjectReference {
  if (object === 0) throw langError('NullPointerException');
  return object;
}

/** The class that a `Class` argument stands for. */
export function classArgument(vm: HeapAccess, mirror: ObjectReference): JavaClass {
  return vm.mirrors.classOf(nonNull(mirror));
}

/** A `String[]`, with null for each undefined. */
export function stringArray(vm: HeapAccess, texts: readonly (string | undefined)[]): ObjectReference {
  return vm.objects.arrayOf(
    '[Ljava/lang/String;',
    texts.map((text) => vm.strings.create(text)),
  );
}

export function internalName(binaryName: string): string {
  return binaryName.replaceAll('.', '/');
}
