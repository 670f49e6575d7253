// Where the bodies of native methods come from: this package, a module of JavaScript, or a shared library.
import { type JavaError, langError, type LoaderData, type Method, type Task } from '@tazza/loader';
import { type Blocked, BLOCKED, type Native, type Runtime } from '@tazza/runtime';
import { type MappedRange, Mappings } from '../posix/mappings.ts';
import { type ForeignMemory, RawMemory } from './raw-memory.ts';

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
  /** What to do before the class library loads one of its own libraries, by its name. It may add to {@link supplied}. */
  readonly beforeLoading: Map<string, () => Task> = new Map();
  /** More libraries of the JDK whose methods the VM has. A program's own library of such a name is still a file. */
  readonly supplied: Set<string> = new Set();
  bridge: NativeBridge | undefined;
}

export function* bridgeOf(vm: Runtime, what: string): Task<NativeBridge> {
  const libraries = vm.state(NativeLibraries);
  if (!libraries.opener) throw langError('UnsatisfiedLinkError', `${what}: ${libraries.refusal}`);
  libraries.bridge ??= yield* libraries.opener(vm, () => [...vm.state(Mappings).regions.values()]);
  vm.state(RawMemory).foreign = libraries.bridge.memory;
  return libraries.bridge;
}

/** Only opening the bridge tells whether the host allows it. */
export function* canRunNativeCode(vm: Runtime): Task<boolean> {
  try {
    return Boolean(yield* bridgeOf(vm, 'the foreign linker'));
  } catch (error) {
    if (vm.throwables.is(error, 'java/lang/UnsatisfiedLinkError')) return false;
    throw error;
  }
}

/** Whether the system has all these shared libraries, and the VM may load them. */
export function* canOpenLibraries(vm: Runtime, names: readonly string[]): Task<boolean> {
  try {
    for (const name of names) yield* (yield* bridgeOf(vm, name)).open(name);
    return true;
  } catch (error) {
    if (vm.throwables.is(error, 'java/lang/UnsatisfiedLinkError')) return false;
    throw error;
  }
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
