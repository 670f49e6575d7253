// What `Class` tells of its class file.
import { Access, type ClassFile } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import type { JavaClass, Task } from '@tazza/loader';
import type { HeapAccess, JavaAccess } from '@tazza/runtime';
import { initialized, instanceWith } from '../../support/types.ts';
import { innerClassEntry } from './class-nesting.ts';

const VISIBILITY = Access.Public | Access.Protected | Access.Private;

/** What `Class.getModifiers` gives: the flags of the source, which for a nested class are in InnerClasses. */
export function classModifiers(javaClass: JavaClass): number {
  if (javaClass.isArray) return (classModifiers(javaClass.elementType) & VISIBILITY) | Access.Abstract | Access.Final;
  return (innerClassEntry(javaClass) ?? javaClass).accessFlags & ~(Access.Super | Access.Module);
}

export function fileOf(vm: HeapAccess, mirror: ObjectReference): ClassFile | undefined {
  const type = vm.mirrors.classOf(mirror);
  return type.hasFile ? type.file : undefined;
}

export function getClassFileVersion(vm: HeapAccess, mirror: ObjectReference): number {
  const file = fileOf(vm, mirror);
  return file ? (file.minorVersion << 16) | file.majorVersion : vm.classes.options.maxMajorVersion;
}

export function* getConstantPool(vm: JavaAccess, mirror: ObjectReference): Task<ObjectReference> {
  const type = vm.mirrors.classOf(mirror);
  if (!type.hasFile) return 0;
  const poolClass = yield* initialized(vm, 'jdk/internal/reflect/ConstantPool');
  return instanceWith(vm, poolClass, { constantPoolOop: type.mirror });
}
