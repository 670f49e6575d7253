import { type ConstantPool, Tag, u2 } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, langError, lookUpField, lookUpMethod, type Task } from '@tazza/loader';
import { type JavaAccess, libraryClass } from '@tazza/runtime';
import { reflectField, reflectMethod } from '../../../java/lang/reflect/members.ts';
import { stringArray } from '../../../support/common.ts';
import { illegalArgument } from '../../../support/types.ts';

const METHODS = [Tag.Methodref, Tag.InterfaceMethodref];
const MEMBERS = [Tag.Fieldref, ...METHODS];

type Reader<T> = (vm: JavaAccess, pool: ConstantPool, index: number, owner: JavaClass) => T;

/** A native that reads an entry with one of those tags, or with any. */
function entry<T>(
  tags: readonly number[] | undefined,
  read: Reader<T>,
): (vm: JavaAccess, self: ObjectReference, mirror: ObjectReference, index: number) => T {
  return (vm, _self, mirror, index) => {
    const owner = vm.mirrors.classOf(mirror);
    const { pool } = owner.file;
    if (index <= 0 || index >= pool.count) throw illegalArgument('Constant pool index out of bounds');
    if (tags && !tags.includes(pool.tag(index))) throw illegalArgument('Wrong type at constant pool index');
    return read(vm, pool, index, owner);
  };
}

function* classAt(vm: JavaAccess, owner: JavaClass, index: number, loads: boolean): Task<JavaClass | undefined> {
  if (loads) return yield* vm.resolver.resolveClass(owner, index);
  return vm.classes.findLoaded(owner.loader, owner.file.pool.className(index));
}

function classReader(loads: boolean): Reader<Task<ObjectReference>> {
  return function* (vm, _pool, index, owner) {
    return (yield* classAt(vm, owner, index, loads))?.mirror ?? 0;
  };
}

function memberReader(loads: boolean): Reader<Task<ObjectReference>> {
  return function* (vm, pool, index, owner) {
    const { classIndex, name, descriptor } = pool.memberRef(index);
    const type = yield* classAt(vm, owner, classIndex, loads);
    if (!type) return 0;
    const isField = pool.tag(index) === Tag.Fieldref;
    const field = isField && lookUpField(type, name, descriptor);
    if (field) return yield* reflectField(vm, field);
    const method = !isField && lookUpMethod(type, name, descriptor);
    if (method) return yield* reflectMethod(vm, method);
    throw langError('RuntimeException', `Unable to look up ${isField ? 'field' : 'method'} in target class`);
  };
}

export const constantPoolMethods = libraryClass('jdk/internal/reflect/ConstantPool', {
  'getSize0(Ljava/lang/Object;)I': { reads: (vm, _self, mirror) => vm.mirrors.classOf(mirror).file.pool.count },
  'getTagAt0(Ljava/lang/Object;I)B': { throws: entry(undefined, (_, pool, index) => pool.tag(index)) },
  'getIntAt0(Ljava/lang/Object;I)I': { throws: entry([Tag.Integer], (_, pool, index) => pool.integer(index)) },
  'getLongAt0(Ljava/lang/Object;I)J': { throws: entry([Tag.Long], (_, pool, index) => pool.long(index)) },
  'getFloatAt0(Ljava/lang/Object;I)F': { throws: entry([Tag.Float], (_, pool, index) => pool.float(index)) },
  'getDoubleAt0(Ljava/lang/Object;I)D': { throws: entry([Tag.Double], (_, pool, index) => pool.double(index)) },
  'getStringAt0(Ljava/lang/Object;I)Ljava/lang/String;': {
    throws: entry([Tag.String], (vm, pool, index) => vm.strings.intern(pool.string(index))),
  },
  'getUTF8At0(Ljava/lang/Object;I)Ljava/lang/String;': {
    throws: entry([Tag.Utf8], (vm, pool, index) => vm.strings.create(pool.utf8(index))),
  },
  'getClassAt0(Ljava/lang/Object;I)Ljava/lang/Class;': { callsJava: entry([Tag.Class], classReader(true)) },
  'getClassAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/Class;': { callsJava: entry([Tag.Class], classReader(false)) },
  'getMethodAt0(Ljava/lang/Object;I)Ljava/lang/reflect/Member;': { callsJava: entry(METHODS, memberReader(true)) },
  'getMethodAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/reflect/Member;': {
    callsJava: entry(METHODS, memberReader(false)),
  },
  'getFieldAt0(Ljava/lang/Object;I)Ljava/lang/reflect/Field;': { callsJava: entry([Tag.Fieldref], memberReader(true)) },
  'getFieldAtIfLoaded0(Ljava/lang/Object;I)Ljava/lang/reflect/Field;': {
    callsJava: entry([Tag.Fieldref], memberReader(false)),
  },
  'getClassRefIndexAt0(Ljava/lang/Object;I)I': {
    throws: entry(MEMBERS, (_, pool, index) => pool.memberRef(index).classIndex),
  },
  'getNameAndTypeRefIndexAt0(Ljava/lang/Object;I)I': {
    throws: entry([...MEMBERS, Tag.InvokeDynamic], (_, pool, index, owner) =>
      u2(owner.file.bytes, pool.offset(index) + 2),
    ),
  },
  'getMemberRefInfoAt0(Ljava/lang/Object;I)[Ljava/lang/String;': {
    throws: entry(MEMBERS, (vm, pool, index) => {
      const { className, name, descriptor } = pool.memberRef(index);
      return stringArray(vm, [className, name, descriptor]);
    }),
  },
  'getNameAndTypeRefInfoAt0(Ljava/lang/Object;I)[Ljava/lang/String;': {
    throws: entry([Tag.NameAndType], (vm, pool, index) => {
      const { name, descriptor } = pool.nameAndType(index);
      return stringArray(vm, [name, descriptor]);
    }),
  },
});
