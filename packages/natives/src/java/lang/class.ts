import { type JavaClass, langError, PRIMITIVE_DESCRIPTORS, type Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { classModifiers } from './class-attributes.ts';
import { assertionsAreDesired } from './assertions.ts';
import { classArgument, internalName, nothingToDo } from '../../support/common.ts';

function forName(vm: Runtime, nameObject: number, initializes: number, loaderObject: number): number | Task<number> {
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

function getPrimitiveClass(vm: Runtime, nameObject: number): number {
  const name = vm.strings.read(nameObject);
  if (!Object.hasOwn(PRIMITIVE_DESCRIPTORS, name)) throw langError('ClassNotFoundException', name);
  return vm.classes.primitive(name).mirror;
}

function initClassName(vm: Runtime, mirror: number): number {
  const name = vm.strings.intern(vm.mirrors.classOf(mirror).externalName);
  vm.objects.set(mirror, 'name', name);
  return name;
}

function* getSigners(vm: Runtime, mirror: number): Task<number> {
  const signers = vm.objects.get(mirror, 'signers');
  return signers === 0 ? 0 : yield* vm.objects.clone(signers);
}

function query(answer: (type: JavaClass) => number | boolean): (vm: Runtime, mirror: number) => number | boolean {
  return (vm, mirror) => answer(vm.mirrors.classOf(mirror));
}

export const classNatives: NativeTable = {
  'java/lang/Class': {
    registerNatives: nothingToDo,
    forName0: forName,
    getPrimitiveClass,
    initClassName,
    desiredAssertionStatus0: (vm, mirror: number) => assertionsAreDesired(vm, classArgument(vm, mirror)),
    isInstance: (vm, mirror: number, object: number) => vm.objects.isInstance(object, vm.mirrors.classOf(mirror)),
    isAssignableFrom: (vm, mirror: number, other: number) =>
      classArgument(vm, other).isSubtypeOf(vm.mirrors.classOf(mirror)),
    getModifiers: query(classModifiers),
    isArray: query((type) => type.isArray),
    isHidden: query((type) => type.isHidden),
    isInterface: query((type) => type.isInterface),
    isPrimitive: query((type) => type.isPrimitive),
    getSuperclass: query((type) => (type.isInterface ? 0 : (type.superclass?.mirror ?? 0))),
    getProtectionDomain0: (vm, mirror: number) => vm.objects.get(mirror, 'protectionDomain'),
    getSigners,
    setSigners(vm, mirror: number, signers: number) {
      if (vm.mirrors.classOf(mirror).hasFile) vm.objects.set(mirror, 'signers', signers);
    },
  },
};
