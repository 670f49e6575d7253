// What a start-up snapshot may hold, and how one is fitted to the run that restores it.
import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { reopenImage } from '@tazza/natives';
import type { HeapAccess, JavaAccess, Runtime } from '@tazza/runtime';
import { PropertySources } from './properties.ts';
import { LIBRARY_PROPERTY, type SnapshotPlan } from './snapshot-plan.ts';

/** Initializing one of these reads the environment, the time zone, the temporary folder, or the clock for a seed. */
const READS_SURROUNDINGS = [
  'java/lang/ProcessEnvironment',
  'java/util/TimeZone',
  'java/io/File$TempDirectory',
  'java/nio/file/TempFileHelper',
  'java/util/concurrent/ThreadLocalRandom',
  'java/lang/Math$RandomNumberGeneratorHolder',
  'java/security/SecureRandom',
];

/** Whether the VM knows something that differs from run to run, and so makes no snapshot. */
export function holdsSurroundings({ area }: HeapAccess): boolean {
  return READS_SURROUNDINGS.some((name) => area.bootLoader.find(name)?.isInitialized);
}

/** Has every property that the library has read, since a name is a constant that was resolved to read it. */
export function propertiesRead({ strings }: HeapAccess): string[] {
  const names: string[] = [];
  strings.updateInterned((string) => (names.push(strings.read(string)), string));
  return names.filter((name) => LIBRARY_PROPERTY.test(name));
}

export function staticOf({ classes, objects }: HeapAccess, className: string, field: string): ObjectReference {
  return objects.getStaticReference(classes.boot(className), field);
}

export function* putProperty(vm: JavaAccess, name: string, value: string): Task {
  const put = vm.method('java/util/Map', 'put');
  const [key, text] = [name, value].map((part) => vm.handle(vm.strings.create(part)));
  yield* vm.callVirtual(put, staticOf(vm, 'java/lang/System', 'props'), key.object, text.object);
  yield* vm.callVirtual(put, staticOf(vm, 'jdk/internal/misc/VM', 'savedProps'), key.object, text.object);
}

/** Every part of the library that knows one of these properties holds one string, so that string gets new contents. */
export function setStaticProperty(vm: HeapAccess, name: string, value: string): ObjectReference {
  const { objects } = vm;
  const string = staticOf(vm, 'jdk/internal/util/StaticProperty', name);
  const contents = vm.strings.create(value);
  for (const field of ['value', 'coder', 'hash', 'hashIsZero'])
    objects.set(string, field, objects.get(contents, field));
  return string;
}

/** Sets one of the two paths on which native libraries are looked for, and the field that has it parsed. */
export function* setSearchPath(vm: JavaAccess, property: string, field: string, path: string): Task {
  const string = setStaticProperty(vm, property, path);
  const paths = vm.area.bootLoader.find('jdk/internal/loader/NativeLibraries$LibraryPaths');
  if (!paths?.isInitialized) return;
  const parsed = yield* vm.call(vm.method('jdk/internal/loader/ClassLoaderHelper', 'parsePath'), string);
  vm.objects.setStatic(paths, field, parsed);
}

function setTemporaryDirectory(vm: HeapAccess, path: string): void {
  const string = setStaticProperty(vm, 'JAVA_IO_TMPDIR', path);
  // From 20 on, the library warns if one that was given is missing.
  const type = vm.classes.boot('jdk/internal/util/SystemProps');
  if (type.fieldNamed('customTmpdir')) vm.objects.setStatic(type, 'customTmpdir', string);
}

function* setWorkingDirectory(vm: JavaAccess, path: string): Task {
  const { objects } = vm;
  const string = setStaticProperty(vm, 'USER_DIR', path);
  // Windows' class keeps a copy.
  const hasDrives = vm.area.bootLoader.find('java/io/WinNTFileSystem') !== undefined;
  if (hasDrives) objects.set(staticOf(vm, 'java/io/File', 'FS'), 'userDir', string);
  // The default file system keeps bytes. Its constructor runs again.
  if (!vm.area.bootLoader.find('sun/nio/fs/DefaultFileSystemProvider')?.isInitialized) return;
  const provider = staticOf(vm, 'sun/nio/fs/DefaultFileSystemProvider', 'INSTANCE');
  const constructor = vm.method(`sun/nio/fs/${hasDrives ? 'Windows' : 'Unix'}FileSystem`, '<init>');
  const args = [provider, string].slice(0, constructor.parameters.length);
  yield* vm.call(constructor, objects.getReference(provider, 'theFileSystem'), ...args);
}

export function newClassPath(vm: JavaAccess, path: string | undefined): Task<ObjectReference> {
  const type = vm.classes.boot('jdk/internal/loader/URLClassPath');
  return vm.construct(type, '(Ljava/lang/String;Z)V', vm.strings.create(path), false);
}

function setDirectMemoryLimit({ area, classes, objects, heap }: HeapAccess): void {
  objects.setStatic(classes.boot('jdk/internal/misc/VM'), 'directMemory', heap.maxSize);
  const bits = area.bootLoader.find('java/nio/Bits');
  if (bits?.isInitialized) objects.setStatic(bits, 'MAX_MEMORY', heap.maxSize);
}

/** Makes a restored VM what it would be had it booted with the properties that it was provided. */
export function* adaptSnapshot(vm: Runtime, { hasModules, properties: fixed }: SnapshotPlan): Task {
  const { vm: wanted, platform } = vm.provided(PropertySources);
  reopenImage(vm, `${wanted.get('java.home')}/lib/modules`);
  for (const [name, value] of wanted) if (fixed.vm.get(name) !== value) yield* putProperty(vm, name, value);
  yield* setWorkingDirectory(vm, wanted.get('user.dir') ?? (platform.user_dir as string));
  setStaticProperty(vm, 'USER_HOME', wanted.get('user.home') ?? (platform.user_home as string));
  setStaticProperty(vm, 'USER_NAME', wanted.get('user.name') ?? (platform.user_name as string));
  const [libraryPath, temporary] = [wanted.get('java.library.path') as string, wanted.get('java.io.tmpdir')];
  if (libraryPath !== fixed.vm.get('java.library.path'))
    yield* setSearchPath(vm, 'JAVA_LIBRARY_PATH', 'USER_PATHS', libraryPath);
  if (temporary !== undefined) setTemporaryDirectory(vm, temporary);
  if (Number(wanted.get('sun.nio.MaxDirectMemorySize') || -1) < 0) setDirectMemoryLimit(vm);
  if (hasModules) {
    // An empty path is the working directory, unless the program is a module.
    const path = wanted.get('java.class.path') || (wanted.has('jdk.module.main') ? undefined : '');
    const classPath = yield* newClassPath(vm, path);
    vm.objects.set(staticOf(vm, 'jdk/internal/loader/ClassLoaders', 'APP_LOADER'), 'ucp', classPath);
  }
}
