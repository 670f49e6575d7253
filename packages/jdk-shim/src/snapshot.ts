// What a start-up snapshot may hold, and how one is fitted to the run that restores it.
import type { Task } from '@tazza/loader/internal';
import { reopenImage } from '@tazza/natives/internal';
import type { Runtime } from '@tazza/runtime/internal';
import { PropertySources } from './properties.ts';

/** The library may read a property of these families as it starts, so a snapshot is good for one value only. */
const LIBRARY_PROPERTY = /^(java|javax|jdk|sun|com\.sun|org\.openjdk|os|user|file|line|path|native|std(in|out|err))\./;

/** These differ in most runs. {@link adaptSnapshot} puts right all that depends on them. */
const ADAPTED = new Set(['java.class.path', 'sun.java.command', 'java.vm.info', 'sun.management.compiler']);

/** The start reads none of these. They hold ports and passwords, which have no place in a cache. */
const READ_LATER = /^(com\.sun\.management|java\.rmi|javax\.net\.ssl)\./;

/** With these, the module system or the system class loader runs the user's code or reads the user's files. */
const OUTSIDE_INPUT =
  /^(jdk\.module\.(path|upgrade\.path|patch\.|showModuleResolution)|java\.(system\.class\.loader|security\.manager|io\.tmpdir)$)/;

/** Initializing one of these reads the environment, the time zone, or the clock for a seed. */
const READS_SURROUNDINGS = [
  'java/lang/ProcessEnvironment',
  'java/util/TimeZone',
  'java/util/concurrent/ThreadLocalRandom',
  'java/lang/Math$RandomNumberGeneratorHolder',
  'java/security/SecureRandom',
];

/** Whether the VM knows something that differs from run to run, and so makes no snapshot. */
export function holdsSurroundings({ area }: Runtime): boolean {
  return READS_SURROUNDINGS.some((name) => area.bootLoader.find(name)?.isInitialized);
}

export interface SnapshotPlan {
  /** Whether the snapshot is taken after `bootModules`. If not, it is taken after `bootCore`. */
  hasModules: boolean;
  /** Whether it is taken after `warmCompiler` too. */
  hasCompiler: boolean;
  /** What the snapshot is booted with. They belong in its key. */
  properties: PropertySources;
}

/**
 * Whether the run starts with javac. That looks services up on the class path and keeps what it finds, so a snapshot of
 * it serves only a class path that has none.
 */
function runsCompiler({ vm }: PropertySources, exists: (path: string) => boolean): boolean {
  const isSource = vm.get('sun.java.launcher.mode') === 'source' && !vm.has('jdk.internal.javac.source');
  if (!isSource && vm.get('jdk.module.main') !== 'jdk.compiler') return false;
  return /^\.?$/.test(vm.get('java.class.path') ?? '') && !vm.has('user.dir') && !exists('META-INF/services');
}

/** The snapshots that could serve a run, the most complete first. `exists` looks in the working directory. */
export function planSnapshots(sources: PropertySources, exists: (path: string) => boolean): SnapshotPlan[] {
  const core = plan(sources, false);
  if ([...sources.vm.keys()].some((name) => OUTSIDE_INPUT.test(name))) return [core];
  const modules = plan(sources, true);
  return runsCompiler(sources, exists) ? [{ ...modules, hasCompiler: true }, modules, core] : [modules, core];
}

function plan({ vm, platform }: PropertySources, hasModules: boolean): SnapshotPlan {
  const isFixed = ([name]: [string, string]): boolean =>
    LIBRARY_PROPERTY.test(name) &&
    !ADAPTED.has(name) &&
    !READ_LATER.test(name) &&
    (hasModules || !name.startsWith('jdk.module.'));
  return {
    hasModules,
    hasCompiler: false,
    properties: new PropertySources(new Map([...vm].filter(isFixed)), { ...platform, user_dir: '/' }),
  };
}

export function staticOf({ classes, objects }: Runtime, className: string, field: string): number {
  return objects.getStatic(classes.boot(className), field) as number;
}

function* putProperty(vm: Runtime, name: string, value: string): Task {
  const put = vm.method('java/util/Map', 'put');
  const [key, text] = [name, value].map((part) => vm.handle(vm.strings.create(part)));
  yield* vm.callVirtual(put, staticOf(vm, 'java/lang/System', 'props'), key.object, text.object);
  yield* vm.callVirtual(put, staticOf(vm, 'jdk/internal/misc/VM', 'savedProps'), key.object, text.object);
}

/** Every part of the library that knows the working directory holds one string, so that string gets new contents. */
function* setWorkingDirectory(vm: Runtime, path: string): Task {
  const { objects } = vm;
  const string = staticOf(vm, 'jdk/internal/util/StaticProperty', 'USER_DIR');
  const contents = vm.strings.create(path);
  for (const field of ['value', 'coder', 'hash', 'hashIsZero'])
    objects.set(string, field, objects.get(contents, field));

  // But for the default file system, which keeps bytes. Its constructor runs again.
  if (!vm.area.bootLoader.find('sun/nio/fs/DefaultFileSystemProvider')?.isInitialized) return;
  const provider = staticOf(vm, 'sun/nio/fs/DefaultFileSystemProvider', 'INSTANCE');
  const constructor = vm.method('sun/nio/fs/UnixFileSystem', '<init>');
  const args = [provider, string].slice(0, constructor.parameters.length);
  yield* vm.call(constructor, objects.get(provider, 'theFileSystem'), ...args);
}

export function newClassPath(vm: Runtime, path: string | undefined): Task<number> {
  const type = vm.classes.boot('jdk/internal/loader/URLClassPath');
  return vm.construct(type, '(Ljava/lang/String;Z)V', vm.strings.create(path), false);
}

function setDirectMemoryLimit({ area, classes, objects, heap }: Runtime): void {
  objects.setStatic(classes.boot('jdk/internal/misc/VM'), 'directMemory', heap.maxSize);
  const bits = area.bootLoader.find('java/nio/Bits');
  if (bits?.isInitialized) objects.setStatic(bits, 'MAX_MEMORY', heap.maxSize);
}

/** Makes a restored VM what it would be had it booted with the properties that it was provided. */
export function* adaptSnapshot(vm: Runtime, { hasModules, properties: fixed }: SnapshotPlan): Task {
  const { vm: wanted, platform } = vm.provided(PropertySources);
  reopenImage(vm, `${wanted.get('java.home')}/lib/modules`);
  for (const [name, value] of wanted) if (!fixed.vm.has(name)) yield* putProperty(vm, name, value);
  if (!wanted.has('user.dir')) yield* setWorkingDirectory(vm, platform.user_dir as string);
  if (Number(wanted.get('sun.nio.MaxDirectMemorySize') || -1) < 0) setDirectMemoryLimit(vm);
  if (hasModules) {
    // An empty path is the working directory, unless the program is a module.
    const path = wanted.get('java.class.path') || (wanted.has('jdk.module.main') ? undefined : '');
    const classPath = yield* newClassPath(vm, path);
    vm.objects.set(staticOf(vm, 'jdk/internal/loader/ClassLoaders', 'APP_LOADER'), 'ucp', classPath);
  }
}
