// Where the bodies of native methods come from: this package, a module of JavaScript, or a shared library.
import { type JavaError, langError, type LoaderData, type Method, type Task } from '@tazza/loader';
import { BLOCKED, type Blocked, type Native, type NativeTable, type Runtime } from '@tazza/runtime';
import { type MappedRange, Mappings } from '../posix/mappings.ts';
import { type ForeignMemory, RawMemory } from './raw-memory.ts';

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

/** The way to C. Its handles are those of `dlopen`. */
export interface NativeBridge {
  readonly memory: ForeignMemory;
  /** Throws `UnsatisfiedLinkError` with the system's reason. */
  open(path: string): Task<bigint>;
  /** Runs `JNI_OnLoad`, and gives the version that the library needs. If it throws, the library is closed. */
  initialize(handle: bigint, loader: LoaderData): Task<number>;
  close(handle: bigint): Task;
  /** 0 if there is no such symbol. */
  find(handle: bigint, name: string): bigint;
  /** Gives the method's body, or else says where it has looked. */
  link(method: Method): Task<Native | string>;
  /** For a VM that has ended, in a process that goes on. */
  dispose(): void;
}

/** Opens the bridge, when a program first needs it. It is told which files are mapped by then. */
export type BridgeOpener = (vm: Runtime, mapped: () => readonly MappedRange[]) => Task<NativeBridge>;

/** A library of JavaScript: it gives the bodies of the methods that it has. */
export type NativeModule = (method: Method) => Native | undefined;

/** The libraries that one VM may load. Get it with `vm.state`. */
export class NativeLibraries {
  /** Without this there are no shared libraries and no foreign linker, for the reason in {@link refusal}. */
  opener: BridgeOpener | undefined;
  refusal = 'this VM cannot load native libraries';
  /** By the name that `System.loadLibrary` is given. They win over files. */
  readonly modules = new Map<string, NativeModule>();
  /** The loader that has loaded each of those. */
  readonly loadedModules = new Map<string, LoaderData>();
  bridge: NativeBridge | undefined;
}

function* bridgeOf(vm: Runtime, what: string): Task<NativeBridge> {
  const libraries = vm.state(NativeLibraries);
  if (!libraries.opener) throw langError('UnsatisfiedLinkError', `${what}: ${libraries.refusal}`);
  libraries.bridge ??= yield* libraries.opener(vm, () => [...vm.state(Mappings).regions.values()]);
  vm.state(RawMemory).foreign = libraries.bridge.memory;
  return libraries.bridge;
}

function findBuiltinLib(vm: Runtime, file: number): number {
  const name = /^lib(.+)\.so$/.exec(vm.strings.read(file))?.[1] ?? '';
  const isBuiltIn =
    BUILT_IN_LIBRARIES.includes(name) || name === SYSTEM_LOOKUP.name || vm.state(NativeLibraries).modules.has(name);
  return isBuiltIn ? vm.strings.create(name) : 0;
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

/** Release 17 has a flag more: whether the library is one of JNI, and not for the foreign linker. */
function* load(vm: Runtime, object: number, nameObject: number, isBuiltIn: number, ...flags: number[]): Task<boolean> {
  const { objects, mirrors } = vm;
  const library = vm.handle(object);
  const name = vm.strings.read(nameObject);
  const { loader } = mirrors.classOf(objects.get(object, 'fromClass'));
  const { modules, loadedModules } = vm.state(NativeLibraries);
  let handle = NO_FILE;
  let version = JNI_VERSION_1_8;
  if (!isBuiltIn) {
    handle = yield* flags.at(-1) ? open(vm, name) : tryOpen(vm, name);
    if (handle === 0n) return false;
    if (flags.length === 1 || flags[0]) version = yield* (yield* bridgeOf(vm, name)).initialize(handle, loader);
  } else if (modules.has(name)) {
    loadedModules.set(name, loader);
  } else if (name === SYSTEM_LOOKUP.name) {
    handle = yield* open(vm, SYSTEM_LOOKUP.standIn);
  }
  objects.set(library.object, 'handle', handle);
  objects.set(library.object, 'jniVersion', version);
  return true;
}

function* loadRaw(vm: Runtime, object: number, name: number): Task<boolean> {
  const library = vm.handle(object);
  const handle = yield* tryOpen(vm, vm.strings.read(name));
  vm.objects.set(library.object, 'handle', handle);
  return handle !== 0n;
}

/** The handle comes last, in every release. */
function unload(vm: Runtime, name: number, ...rest: (number | bigint)[]): Task | undefined {
  const { bridge, loadedModules } = vm.state(NativeLibraries);
  const handle = rest.at(-1) as bigint;
  loadedModules.delete(vm.strings.read(name));
  return handle === NO_FILE ? undefined : bridge?.close(handle);
}

/** Release 17 passes the library, and later ones its handle. */
function findEntry(vm: Runtime, library: number | bigint, name: number): bigint {
  const handle = typeof library === 'bigint' ? library : vm.objects.getLong(library, 'handle');
  return handle === NO_FILE ? 0n : (vm.state(NativeLibraries).bridge?.find(handle, vm.strings.read(name)) ?? 0n);
}

/** The message is HotSpot's, which programs match. The cause says where the VM has looked, if anywhere. */
function unsatisfied(method: Method, places: readonly string[]): JavaError {
  const where = places.length === 0 ? undefined : langError('UnsatisfiedLinkError', places.join('; '));
  return langError('UnsatisfiedLinkError', `'${method}'`, where);
}

function* link(vm: Runtime, method: Method): Task<Blocked> {
  const libraries = vm.state(NativeLibraries);
  const { loader, name: className } = method.holder;
  const places = [];
  let native: Native | undefined;
  for (const [name, owner] of libraries.loadedModules) {
    if (owner !== loader) continue;
    native ??= libraries.modules.get(name)?.(method);
    places.push(`the JavaScript library ${name} has no ${method.holder}.${method.name}`);
  }
  const isForeignLinker = loader.isBoot && className.startsWith('jdk/internal/foreign/abi/');
  if (!native && (libraries.bridge || isForeignLinker)) {
    const found = yield* (yield* bridgeOf(vm, 'the foreign linker')).link(method);
    if (typeof found !== 'string') native = found;
    else if (found !== '') places.push(found);
  }
  if (!native) throw unsatisfied(method, places);
  vm.natives.bind(method, native);
  // The thread can run, so the method starts again at once, with its new body.
  return BLOCKED;
}

/** For `RuntimeOptions.findNative`: a body that looks for the real one (JVMS 5.6). */
export function findNative(_vm: Runtime, method: Method): Native {
  return (vm) => link(vm, method);
}

export const libraryNatives: NativeTable = {
  'java/lang/System': { mapLibraryName: (vm, name: number) => vm.strings.create(`lib${vm.strings.read(name)}.so`) },
  'jdk/internal/loader/NativeLibraries': { findBuiltinLib, load, unload, findEntry0: findEntry },
  'jdk/internal/loader/NativeLibrary': { findEntry0: findEntry },
  'jdk/internal/loader/RawNativeLibraries': { load0: loadRaw, unload0: unload },
  'jdk/internal/vm/ForeignLinkerSupport': { isSupported0: (vm) => vm.state(NativeLibraries).opener !== undefined },
};
