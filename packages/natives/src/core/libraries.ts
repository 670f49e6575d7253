import { langError } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nothingToDo } from './common.ts';

/** The JDK's native libraries whose methods this package has, so that no file is opened for them. */
export const BUILT_IN_LIBRARIES: readonly string[] = [
  'management',
  'management_agent',
  'management_ext',
  'prefs',
  'jaas',
  'rmi',
  'awt',
  'java',
  'jimage',
  'net',
  'nio',
  'zip',
  'extnet',
  'instrument',
];

const JNI_VERSION_1_8 = 0x10008;

function findBuiltinLib(vm: Runtime, file: number): number {
  const name = /^lib(.+)\.so$/.exec(vm.strings.read(file))?.[1];
  return name !== undefined && BUILT_IN_LIBRARIES.includes(name) ? vm.strings.create(name) : 0;
}

/** The last of the flags says whether a failure throws. */
function load(vm: Runtime, library: number, name: number, isBuiltIn: number, ...flags: number[]): boolean {
  if (isBuiltIn) {
    vm.objects.set(library, 'handle', 1);
    vm.objects.set(library, 'jniVersion', JNI_VERSION_1_8);
    return true;
  }
  if (!flags.at(-1)) return false;
  throw langError('UnsatisfiedLinkError', `${vm.strings.read(name)}: this VM cannot load native libraries`);
}

export const libraryNatives: NativeTable = {
  'java/lang/System': { mapLibraryName: (vm, name: number) => vm.strings.create(`lib${vm.strings.read(name)}.so`) },
  // A built-in library has methods, but no symbols.
  'jdk/internal/loader/NativeLibraries': { findBuiltinLib, load, unload: nothingToDo, findEntry0: () => 0n },
  'jdk/internal/loader/NativeLibrary': { findEntry0: () => 0n },
  'jdk/internal/loader/RawNativeLibraries': { load0: () => false },
  'jdk/internal/vm/ForeignLinkerSupport': { isSupported0: () => false },
};
