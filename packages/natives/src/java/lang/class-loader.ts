import { type Definition, type JavaClass, langError, nestHostOf, type Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { retrieveDirectives } from './assertions.ts';
import { classArgument, internalName, nonNull, nothingToDo, stringArray } from '../../support/common.ts';
import { rawBytes } from '../../support/raw-memory.ts';

/** `MethodHandleNatives.Constants` */
const LookupFlag = { Nestmate: 1, Hidden: 2, Strong: 4, VmAnnotations: 8 } as const;

function copyOfRange(vm: Runtime, array: number, offset: number, length: number): Uint8Array {
  const size = vm.objects.length(nonNull(array));
  if (length < 0) throw langError('ArrayIndexOutOfBoundsException');
  if (offset < 0 || offset + length > size) {
    const message = `Array region ${offset}..${offset + length} out of bounds for length ${size}`;
    throw langError('ArrayIndexOutOfBoundsException', message);
  }
  return vm.objects.bytes(array, offset, length).slice();
}

function nameIn(vm: Runtime, nameObject: number): string | undefined {
  return nameObject === 0 ? undefined : internalName(vm.strings.read(nameObject));
}

function* define(
  vm: Runtime,
  loader: number,
  bytes: Uint8Array,
  domain: number,
  definition: Definition,
): Task<JavaClass> {
  // The handle keeps the loader from being unloaded while it has no class yet.
  const data = vm.mirrors.loaderOf(vm.handle(loader).object);
  const protectionDomain = vm.handle(domain);
  const type = yield* vm.classes.define(data, bytes, { ...definition, domain: protectionDomain });
  vm.objects.set(type.mirror, 'protectionDomain', protectionDomain.object);
  return type;
}

function* defineNamed(
  vm: Runtime,
  loader: number,
  name: number,
  bytes: Uint8Array,
  domain: number,
  source: number,
): Task<number> {
  const definition = { name: nameIn(vm, name), source: vm.strings.readOptional(source) };
  return (yield* define(vm, loader, bytes, domain, definition)).mirror;
}

/** `Lookup.defineClass` and `defineHiddenClass` */
function* defineForLookup(
  vm: Runtime,
  loader: number,
  lookupMirror: number,
  nameObject: number,
  array: number,
  offset: number,
  length: number,
  domain: number,
  initializes: number,
  flags: number,
  classData: number,
): Task<number> {
  const lookup = classArgument(vm, lookupMirror);
  const bytes = copyOfRange(vm, array, offset, length);
  const name = nameIn(vm, nameObject);
  const held = [loader, domain, classData].map((object) => vm.handle(object));
  const hidden =
    flags & LookupFlag.Hidden
      ? {
          isStrong: (flags & LookupFlag.Strong) !== 0,
          isPrivileged: (flags & LookupFlag.VmAnnotations) !== 0,
          nestHost: flags & LookupFlag.Nestmate ? yield* nestHostOf(vm.resolver, lookup) : undefined,
        }
      : undefined;
  const type = yield* define(vm, held[0].object, bytes, held[1].object, { name, hidden });
  const mirror = vm.handle(type.mirror);
  vm.objects.set(mirror.object, 'classData', held[2].object);
  if ((!hidden || hidden.nestHost) && type.packageName !== lookup.packageName) {
    throw langError('IllegalArgumentException', 'Lookup class and defined class are in different packages');
  }
  yield* initializes ? vm.initialize(type) : vm.linker.link(type);
  return mirror.object;
}

function* findBootstrapClass(vm: Runtime, nameObject: number): Task<number> {
  const name = nameIn(vm, nameObject);
  return name ? ((yield* vm.classes.tryLoad(vm.area.bootLoader, name))?.mirror ?? 0) : 0;
}

function findLoadedClass(vm: Runtime, loader: number, nameObject: number): number {
  const name = nameIn(vm, nameObject);
  return name ? (vm.classes.findLoaded(vm.mirrors.loaderOf(loader), name)?.mirror ?? 0) : 0;
}

function bootClasses({ area }: Runtime): JavaClass[] {
  return area.bootLoader.classRecords.map((record) => area.classAt(record)).filter((type) => type.hasFile);
}

/** Undefined for a class that was generated, such as a proxy: its package is no system package. */
function locationOf(vm: Runtime, type: JavaClass): string | undefined {
  if (type.module.location !== undefined) return type.module.location;
  return vm.options.loading.bootSources.map((source) => source.find(type.name)).find(Boolean)?.location;
}

function getSystemPackageLocation(vm: Runtime, nameObject: number): number {
  const name = vm.strings.read(nameObject);
  const type = bootClasses(vm).find((candidate) => candidate.packageName === name && locationOf(vm, candidate));
  return vm.strings.create(type && locationOf(vm, type));
}

function getSystemPackageNames(vm: Runtime): number {
  const located = bootClasses(vm).filter((type) => type.packageName !== '' && locationOf(vm, type));
  return stringArray(vm, [...new Set(located.map(({ packageName }) => packageName))]);
}

export const classLoaderNatives: NativeTable = {
  'java/lang/ClassLoader': {
    registerNatives: nothingToDo,
    defineClass0: defineForLookup,
    defineClass1: (
      vm,
      loader: number,
      name: number,
      array: number,
      offset: number,
      length: number,
      domain: number,
      source: number,
    ) => defineNamed(vm, loader, name, copyOfRange(vm, array, offset, length), domain, source),
    defineClass2(
      vm,
      loader: number,
      name: number,
      buffer: number,
      offset: number,
      length: number,
      domain: number,
      source: number,
    ) {
      const bytes = rawBytes(vm, vm.objects.getLong(buffer, 'address') + BigInt(offset), length).slice();
      return defineNamed(vm, loader, name, bytes, domain, source);
    },
    findBootstrapClass,
    findLoadedClass0: findLoadedClass,
    retrieveDirectives,
  },
  'jdk/internal/misc/Unsafe': {
    defineClass0: (
      vm,
      _: number,
      name: number,
      array: number,
      offset: number,
      length: number,
      loader: number,
      domain: number,
    ) => defineNamed(vm, loader, name, copyOfRange(vm, array, offset, length), domain, 0),
  },
  'jdk/internal/loader/BootLoader': {
    getSystemPackageLocation,
    getSystemPackageNames,
    setBootLoaderUnnamedModule0: (vm, module: number) =>
      vm.mirrors.bindModule(vm.area.modules.unnamed(vm.area.bootLoader), module),
  },
};
