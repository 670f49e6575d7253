import { Access, type ClassFile } from '@tazza/classfile';
import type { JavaClass, Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { innerClassEntry } from './class-nesting.ts';
import { bytesOrNull, classArray, initialized, instanceWith } from '../../support/types.ts';

const VISIBILITY = Access.Public | Access.Protected | Access.Private;

/** What `Class.getModifiers` gives: the flags of the source, which for a nested class are in InnerClasses. */
export function classModifiers(javaClass: JavaClass): number {
  if (javaClass.isArray) return (classModifiers(javaClass.elementType) & VISIBILITY) | Access.Abstract | Access.Final;
  return (innerClassEntry(javaClass) ?? javaClass).accessFlags & ~(Access.Super | Access.Module);
}

function fileOf(vm: Runtime, mirror: number): ClassFile | undefined {
  const type = vm.mirrors.classOf(mirror);
  return type.hasFile ? type.file : undefined;
}

function accessFlagsOf(vm: Runtime, mirror: number): number {
  return vm.mirrors.classOf(mirror).accessFlags;
}

export const classAttributeNatives: NativeTable = {
  'java/lang/Class': {
    getInterfaces0: (vm, mirror: number) => classArray(vm, vm.mirrors.classOf(mirror).interfaces),
    getGenericSignature0: (vm, mirror: number) => vm.strings.create(fileOf(vm, mirror)?.signature),
    getRawAnnotations: (vm, mirror: number) =>
      bytesOrNull(vm, fileOf(vm, mirror)?.attribute('RuntimeVisibleAnnotations')),
    getRawTypeAnnotations: (vm, mirror: number) =>
      bytesOrNull(vm, fileOf(vm, mirror)?.attribute('RuntimeVisibleTypeAnnotations')),
    isRecord0: (vm, mirror: number) => vm.mirrors.classOf(mirror).isRecord,
    getClassAccessFlagsRaw0: accessFlagsOf,

    getClassFileVersion0(vm, mirror: number): number {
      const file = fileOf(vm, mirror);
      return file ? (file.minorVersion << 16) | file.majorVersion : vm.classes.options.maxMajorVersion;
    },

    *getConstantPool(vm, mirror: number): Task<number> {
      const type = vm.mirrors.classOf(mirror);
      if (!type.hasFile) return 0;
      const poolClass = yield* initialized(vm, 'jdk/internal/reflect/ConstantPool');
      return instanceWith(vm, poolClass, { constantPoolOop: type.mirror });
    },
  },
  'jdk/internal/reflect/Reflection': { getClassAccessFlags: accessFlagsOf },
};
