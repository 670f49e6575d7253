import type { ObjectReference } from '@tazza/heap-gc';
import { langError, PRIMITIVE_DESCRIPTORS, type Task } from '@tazza/loader';
import { type HeapAccess, type JavaAccess, libraryClass, NOTHING_TO_DO } from '@tazza/runtime';
import { classArgument, internalName } from '../../support/common.ts';
import { Reason } from '../../support/intrinsics.ts';
import { bytesOrNull, classArray } from '../../support/types.ts';
import { assertionsAreDesired } from './assertions.ts';
import { classModifiers, fileOf, getClassFileVersion, getConstantPool } from './class-attributes.ts';
import {
  CAST,
  GET_SUPERCLASS,
  IS_ARRAY,
  IS_ASSIGNABLE_FROM,
  IS_HIDDEN,
  IS_INSTANCE,
  IS_INTERFACE,
  IS_PRIMITIVE,
} from './class-intrinsics.ts';
import {
  getDeclaredClasses,
  getDeclaringClass,
  getEnclosingMethod,
  getNestHost,
  getNestMembers,
  getPermittedSubclasses,
  getSimpleBinaryName,
} from './class-nesting.ts';
import {
  getDeclaredConstructors,
  getDeclaredFields,
  getDeclaredMethods,
  getRecordComponents,
} from './reflect/members.ts';

function forName(
  vm: JavaAccess,
  nameObject: ObjectReference,
  initializes: number,
  loaderObject: ObjectReference,
): ObjectReference | Task<ObjectReference> {
  const binaryName = vm.strings.read(nameObject);
  if (binaryName.includes('/')) throw langError('ClassNotFoundException', binaryName);
  const name = internalName(binaryName);
  const loader = vm.mirrors.loaderOf(loaderObject);
  const known = vm.classes.findLoaded(loader, name);
  if (known && (!initializes || known.isInitialized)) return known.mirror;
  return (function* () {
    const isWellFormed = name !== '' && (name[0] === '[' || !/[;[]|\/\/|^\/|\/$/.test(name));
    const type = known ?? (isWellFormed ? yield* vm.classes.tryLoad(loader, name) : undefined);
    if (!type) throw langError('ClassNotFoundException', name);
    if (initializes) yield* vm.initialize(type);
    return type.mirror;
  })();
}

function getPrimitiveClass(vm: HeapAccess, nameObject: ObjectReference): ObjectReference {
  const name = vm.strings.read(nameObject);
  if (!Object.hasOwn(PRIMITIVE_DESCRIPTORS, name)) throw langError('ClassNotFoundException', name);
  return vm.classes.primitive(name).mirror;
}

function initClassName(vm: HeapAccess, mirror: ObjectReference): ObjectReference {
  const name = vm.strings.intern(vm.mirrors.classOf(mirror).externalName);
  vm.objects.set(mirror, 'name', name);
  return name;
}

function* getSigners(vm: HeapAccess, mirror: ObjectReference): Task<ObjectReference> {
  const signers = vm.objects.getReference(mirror, 'signers');
  return signers === 0 ? 0 : yield* vm.objects.clone(signers);
}

function setSigners({ mirrors, objects }: HeapAccess, mirror: ObjectReference, signers: ObjectReference): void {
  if (mirrors.classOf(mirror).hasFile) objects.set(mirror, 'signers', signers);
}

function getSuperclass({ mirrors }: HeapAccess, mirror: ObjectReference): ObjectReference {
  const type = mirrors.classOf(mirror);
  return type.isInterface ? 0 : (type.superclass?.mirror ?? 0);
}

export const classMethods = libraryClass('java/lang/Class', {
  'static registerNatives()V': NOTHING_TO_DO,
  'static forName0(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;': {
    callsJava: forName,
  },
  'static getPrimitiveClass(Ljava/lang/String;)Ljava/lang/Class;': { throws: getPrimitiveClass },
  'static desiredAssertionStatus0(Ljava/lang/Class;)Z': {
    throws: (vm, mirror) => assertionsAreDesired(vm, classArgument(vm, mirror)),
  },
  'initClassName()Ljava/lang/String;': { allocates: initClassName },
  'getProtectionDomain0()Ljava/security/ProtectionDomain;': {
    reads: (vm, mirror) => vm.objects.getReference(mirror, 'protectionDomain'),
  },
  'getSigners()[Ljava/lang/Object;': { callsJava: getSigners },
  'setSigners([Ljava/lang/Object;)V': { writes: setSigners },

  'isInstance(Ljava/lang/Object;)Z': {
    intrinsic: IS_INSTANCE,
    reads: (vm, mirror, object) => vm.objects.isInstance(object, vm.mirrors.classOf(mirror)),
  },
  'isAssignableFrom(Ljava/lang/Class;)Z': {
    intrinsic: IS_ASSIGNABLE_FROM,
    throws: (vm, mirror, other) => classArgument(vm, other).isSubtypeOf(vm.mirrors.classOf(mirror)),
  },
  'cast(Ljava/lang/Object;)Ljava/lang/Object;': { reason: Reason.folds, intrinsic: CAST },
  'isArray()Z': {
    reason: Reason.folds,
    intrinsic: IS_ARRAY,
    reads: (vm, mirror) => vm.mirrors.classOf(mirror).isArray,
  },
  'isHidden()Z': { intrinsic: IS_HIDDEN, reads: (vm, mirror) => vm.mirrors.classOf(mirror).isHidden },
  'isInterface()Z': {
    reason: Reason.folds,
    intrinsic: IS_INTERFACE,
    reads: (vm, mirror) => vm.mirrors.classOf(mirror).isInterface,
  },
  'isPrimitive()Z': {
    reason: Reason.folds,
    intrinsic: IS_PRIMITIVE,
    reads: (vm, mirror) => vm.mirrors.classOf(mirror).isPrimitive,
  },
  'isRecord0()Z': { reads: (vm, mirror) => vm.mirrors.classOf(mirror).isRecord },
  'getSuperclass()Ljava/lang/Class;': { intrinsic: GET_SUPERCLASS, reads: getSuperclass },
  'getInterfaces0()[Ljava/lang/Class;': {
    allocates: (vm, mirror) => classArray(vm, vm.mirrors.classOf(mirror).interfaces),
  },

  'getModifiers()I': { reads: (vm, mirror) => classModifiers(vm.mirrors.classOf(mirror)) },
  'getClassAccessFlagsRaw0()I': { reads: (vm, mirror) => vm.mirrors.classOf(mirror).accessFlags },
  'getClassFileVersion0()I': { reads: getClassFileVersion },
  'getConstantPool()Ljdk/internal/reflect/ConstantPool;': { callsJava: getConstantPool },
  'getGenericSignature0()Ljava/lang/String;': {
    allocates: (vm, mirror) => vm.strings.create(fileOf(vm, mirror)?.signature),
  },
  'getRawAnnotations()[B': {
    allocates: (vm, mirror) => bytesOrNull(vm, fileOf(vm, mirror)?.attribute('RuntimeVisibleAnnotations')),
  },
  'getRawTypeAnnotations()[B': {
    allocates: (vm, mirror) => bytesOrNull(vm, fileOf(vm, mirror)?.attribute('RuntimeVisibleTypeAnnotations')),
  },

  'getDeclaredFields0(Z)[Ljava/lang/reflect/Field;': { callsJava: getDeclaredFields },
  'getDeclaredMethods0(Z)[Ljava/lang/reflect/Method;': { callsJava: getDeclaredMethods },
  'getDeclaredConstructors0(Z)[Ljava/lang/reflect/Constructor;': { callsJava: getDeclaredConstructors },
  'getRecordComponents0()[Ljava/lang/reflect/RecordComponent;': { callsJava: getRecordComponents },

  'getSimpleBinaryName0()Ljava/lang/String;': { allocates: getSimpleBinaryName },
  'getDeclaringClass0()Ljava/lang/Class;': { callsJava: getDeclaringClass },
  'getDeclaredClasses0()[Ljava/lang/Class;': { callsJava: getDeclaredClasses },
  'getEnclosingMethod0()[Ljava/lang/Object;': { callsJava: getEnclosingMethod },
  'getNestHost0()Ljava/lang/Class;': { callsJava: getNestHost },
  'getNestMembers0()[Ljava/lang/Class;': { callsJava: getNestMembers },
  'getPermittedSubclasses0()[Ljava/lang/Class;': { callsJava: getPermittedSubclasses },
});
