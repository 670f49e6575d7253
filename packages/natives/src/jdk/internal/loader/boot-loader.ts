import type { ObjectReference } from '@tazza/heap-gc';
import type { JavaClass } from '@tazza/loader';
import { type HeapAccess, libraryClass } from '@tazza/runtime';
import { stringArray } from '../../../support/common.ts';

function bootClasses({ area }: HeapAccess): JavaClass[] {
  return area.bootLoader.classRecords.map((record) => area.classAt(record)).filter((type) => type.hasFile);
}

/** Undefined for a class that was generated, such as a proxy: its package is no system package. */
function locationOf(vm: HeapAccess, type: JavaClass): string | undefined {
  if (type.module.location !== undefined) return type.module.location;
  return vm.classes.options.bootSources.map((source) => source.find(type.name)).find(Boolean)?.location;
}

function getSystemPackageLocation(vm: HeapAccess, nameObject: ObjectReference): ObjectReference {
  const name = vm.strings.read(nameObject);
  const type = bootClasses(vm).find((candidate) => candidate.packageName === name && locationOf(vm, candidate));
  return vm.strings.create(type && locationOf(vm, type));
}

function getSystemPackageNames(vm: HeapAccess): ObjectReference {
  const located = bootClasses(vm).filter((type) => type.packageName !== '' && locationOf(vm, type));
  return stringArray(vm, [...new Set(located.map(({ packageName }) => packageName))]);
}

export const bootLoaderMethods = libraryClass('jdk/internal/loader/BootLoader', {
  'static getSystemPackageLocation(Ljava/lang/String;)Ljava/lang/String;': { throws: getSystemPackageLocation },
  'static getSystemPackageNames()[Ljava/lang/String;': { throws: getSystemPackageNames },
  'static setBootLoaderUnnamedModule0(Ljava/lang/Module;)V': {
    throws: ({ area, mirrors }, module) => mirrors.bindModule(area.modules.unnamed(area.bootLoader), module),
  },
});
