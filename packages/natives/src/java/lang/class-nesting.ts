// Inner classes (JVMS 4.7.6, 4.7.7), nests (4.7.28, 4.7.29) and permitted subclasses (4.7.31).
import type { InnerClass } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, langError, nestHostOf, type Task } from '@tazza/loader';
import type { HeapAccess, JavaAccess } from '@tazza/runtime';
import { classArray, internOrNull } from '../../support/types.ts';

/** What the class's own InnerClasses attribute says about it. */
export function innerClassEntry(type: JavaClass): InnerClass | undefined {
  if (!type.hasFile) return undefined;
  const { innerClasses, pool, name } = type.file;
  return innerClasses.find(({ inner }) => pool.className(inner) === name);
}

/** Whether `outer` too lists `inner`, as its member or else as a local class. */
function* agrees(vm: JavaAccess, outer: JavaClass, inner: JavaClass, isMember: boolean): Task<boolean> {
  const { innerClasses, pool } = outer.file;
  for (const entry of innerClasses) {
    if (pool.className(entry.inner) !== inner.name) continue;
    if (isMember ? entry.outer === 0 || pool.className(entry.outer) !== outer.name : entry.outer !== 0) continue;
    if ((yield* vm.resolver.resolveClass(outer, entry.inner)) === inner) return true;
  }
  return false;
}

/** Leaves out the entries that fail to resolve, and arrays. */
function* resolvable(vm: JavaAccess, from: JavaClass, indexes: readonly number[]): Task<JavaClass[]> {
  const types = [];
  for (const index of indexes) {
    try {
      types.push(yield* vm.resolver.resolveClass(from, index));
    } catch (error) {
      const { throwables } = vm;
      if (!throwables.is(error, 'java/lang/Throwable') || throwables.is(error, 'java/lang/VirtualMachineError'))
        throw error;
    }
  }
  return types.filter((type) => type.hasFile);
}

export function getSimpleBinaryName(vm: HeapAccess, mirror: ObjectReference): ObjectReference {
  const type = vm.mirrors.classOf(mirror);
  const name = innerClassEntry(type)?.name;
  return name ? vm.strings.intern(type.file.pool.utf8(name)) : 0;
}

export function* getDeclaringClass(vm: JavaAccess, mirror: ObjectReference): Task<ObjectReference> {
  const type = vm.mirrors.classOf(mirror);
  const entry = innerClassEntry(type);
  const index = entry && (entry.outer || type.file.enclosingMethod?.classIndex);
  if (!index) return 0;
  const outer = yield* vm.resolver.resolveClass(type, index);
  if (!outer.hasFile || !(yield* agrees(vm, outer, type, entry.outer !== 0))) {
    throw langError('IncompatibleClassChangeError', `${outer} and ${type} disagree on InnerClasses attribute`);
  }
  return entry.outer === 0 ? 0 : outer.mirror;
}

export function* getDeclaredClasses(vm: JavaAccess, mirror: ObjectReference): Task<ObjectReference> {
  const type = vm.mirrors.classOf(mirror);
  const members = [];
  for (const { inner, outer } of type.hasFile ? type.file.innerClasses : []) {
    if (outer !== 0 && type.file.pool.className(outer) === type.file.name) {
      members.push(yield* vm.resolver.resolveClass(type, inner));
    }
  }
  return classArray(vm, members);
}

export function* getEnclosingMethod(vm: JavaAccess, mirror: ObjectReference): Task<ObjectReference> {
  const type = vm.mirrors.classOf(mirror);
  const enclosing = type.hasFile && type.file.enclosingMethod;
  if (!enclosing) return 0;
  const outer = yield* vm.resolver.resolveClass(type, enclosing.classIndex);
  const method = enclosing.nameAndType === 0 ? undefined : type.file.pool.nameAndType(enclosing.nameAndType);
  const texts = [internOrNull(vm, method?.name), vm.strings.create(method?.descriptor)];
  return vm.objects.arrayOf('[Ljava/lang/Object;', [outer.mirror, ...texts]);
}

export function* getNestHost(vm: JavaAccess, mirror: ObjectReference): Task<ObjectReference> {
  return (yield* nestHostOf(vm.resolver, vm.mirrors.classOf(mirror))).mirror;
}

export function* getNestMembers(vm: JavaAccess, mirror: ObjectReference): Task<ObjectReference> {
  const host = yield* nestHostOf(vm.resolver, vm.mirrors.classOf(mirror));
  const members = [host];
  for (const member of host.isHidden ? [] : yield* resolvable(vm, host, host.file.nestMembers)) {
    if ((yield* nestHostOf(vm.resolver, member)) === host) members.push(member);
  }
  return classArray(vm, members);
}

export function* getPermittedSubclasses(vm: JavaAccess, mirror: ObjectReference): Task<ObjectReference> {
  const type = vm.mirrors.classOf(mirror);
  const indexes = type.hasFile && type.file.permittedSubclasses;
  return indexes ? classArray(vm, yield* resolvable(vm, type, indexes)) : 0;
}
