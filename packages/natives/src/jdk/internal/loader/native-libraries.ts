import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { bridgeOf, NativeLibraries } from '../../../support/libraries.ts';

/** The JDK's native libraries whose methods this package has, so that no file is opened for them. */
const BUILT_IN_LIBRARIES: readonly string[] = [
  'management',
  'management_agent',
  'management_ext',
  'prefs',
  'jaas',
  'rmi',
  'java',
  'jimage',
  'net',
  'nio',
  'zip',
  'extnet',
  'instrument',
  'attach',
];

/** It has no code, and only links to the C library and its mathematics, for the foreign linker's default lookup. */
const SYSTEM_LOOKUP = { name: 'syslookup', standIn: 'libm.so.6' } as const;

const JNI_VERSION_1_8 = 0x10008;
/** The handle of a library that has methods, but no symbols. */
const NO_FILE = 1n;

/** The frames between a native of `NativeLibraries` and the code that wants a library. */
const LOADING = /^(java\/lang|java\/security|jdk\/internal\/loader)\//;

/** The name again, if that library needs no file, or else null. */
export function* builtInLibrary(vm: Runtime, name: string): Task<ObjectReference> {
  const { modules, beforeLoading, supplied } = vm.state(NativeLibraries);
  if (BUILT_IN_LIBRARIES.includes(name) || name === SYSTEM_LOOKUP.name || modules.has(name))
    return vm.strings.create(name);
  if (!vm.findMethod(({ holder }) => !LOADING.test(holder.name))?.holder.loader.isBoot) return 0;
  const preparation = beforeLoading.get(name);
  if (preparation) yield* preparation();
  return supplied.has(name) ? vm.strings.create(name) : 0;
}

function* open(vm: Runtime, path: string): Task<bigint> {
  return yield* (yield* bridgeOf(vm, path)).open(path);
}

function* tryOpen(vm: Runtime, path: string): Task<bigint> {
  try {
    return yield* open(vm, path);
  } catch (error) {
    if (vm.throwables.is(error, 'java/lang/UnsatisfiedLinkError')) return 0n;
    throw error;
  }
}

/** A library that is not one of JNI is for the foreign linker. */
function* load(
  vm: Runtime,
  object: ObjectReference,
  nameObject: ObjectReference,
  isBuiltIn: number,
  isJni: number,
  mustExist: number,
): Task<boolean> {
  const { objects, mirrors } = vm;
  const library = vm.handle(object);
  const name = vm.strings.read(nameObject);
  const { loader } = mirrors.classOf(objects.getReference(object, 'fromClass'));
  const { modules, loadedModules } = vm.state(NativeLibraries);
  let handle = NO_FILE;
  let version = JNI_VERSION_1_8;
  if (!isBuiltIn) {
    handle = yield* mustExist ? open(vm, name) : tryOpen(vm, name);
    if (handle === 0n) return false;
    if (isJni) version = yield* (yield* bridgeOf(vm, name)).initialize(handle, loader);
  } else if (modules.has(name)) {
    loadedModules.set(name, loader);
  } else if (name === SYSTEM_LOOKUP.name) {
    handle = yield* open(vm, SYSTEM_LOOKUP.standIn);
  }
  objects.set(library.object, 'handle', handle);
  objects.set(library.object, 'jniVersion', version);
  return true;
}

function* loadRaw(vm: Runtime, object: ObjectReference, name: ObjectReference): Task<boolean> {
  const library = vm.handle(object);
  const handle = yield* tryOpen(vm, vm.strings.read(name));
  vm.objects.set(library.object, 'handle', handle);
  return handle !== 0n;
}

function unload(vm: Runtime, name: ObjectReference, handle: bigint): Task | undefined {
  const { bridge, loadedModules } = vm.state(NativeLibraries);
  loadedModules.delete(vm.strings.read(name));
  return handle === NO_FILE ? undefined : bridge?.close(handle);
}

function findEntry(vm: Runtime, handle: bigint, name: ObjectReference): bigint {
  return handle === NO_FILE ? 0n : (vm.state(NativeLibraries).bridge?.find(handle, vm.strings.read(name)) ?? 0n);
}

export const nativeLibraryMethods = [
  libraryClass('jdk/internal/loader/NativeLibraries', {
    'static findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;': {
      blocks: (vm, file) => builtInLibrary(vm, /^lib(.+)\.so$/.exec(vm.strings.read(file))?.[1] ?? ''),
    },
    'static load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZ)Z': {
      blocks: (vm, library, name, isBuiltIn, mustExist) => load(vm, library, name, isBuiltIn, 1, mustExist),
    },
    'static load(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZZ)Z': { blocks: load },
    'static unload(Ljava/lang/String;ZJ)V': { blocks: (vm, name, _isBuiltIn, handle) => unload(vm, name, handle) },
    'static unload(Ljava/lang/String;ZZJ)V': {
      blocks: (vm, name, _isBuiltIn, _isJni, handle) => unload(vm, name, handle),
    },
    'static findEntry0(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;)J': {
      throws: (vm, library, name) => findEntry(vm, vm.objects.getLong(library, 'handle'), name),
    },
  }),
  libraryClass('jdk/internal/loader/NativeLibrary', {
    'static findEntry0(JLjava/lang/String;)J': { throws: findEntry },
  }),
  libraryClass('jdk/internal/loader/RawNativeLibraries', {
    'static load0(Ljdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl;Ljava/lang/String;)Z': {
      blocks: loadRaw,
    },
    'static unload0(Ljava/lang/String;J)V': { blocks: unload },
  }),
];
