import { type ClassFile, externalName } from '@tazza/classfile';
import type { Memory, ObjectReference } from '@tazza/heap-gc';
import {
  ClassRecord,
  type JavaClass,
  langError,
  type LoaderData,
  type LoaderHost,
  type MethodArea,
  type RuntimeModule,
  type SavedError,
  type Task,
} from '@tazza/loader';
import type { RuntimeEvents } from './events.ts';
import type { Throwables } from './exceptions/throwables.ts';
import type { Collector } from './heap/collector.ts';
import type { Mirrors } from './heap/mirrors.ts';
import type { Objects } from './heap/objects.ts';
import type { Strings } from './heap/strings.ts';
import type { Compiler, Library } from './interfaces.ts';
import type { JavaCalls } from './java-calls.ts';
import { noteLayout } from './library-layout.ts';
import type { RuntimeSettings } from './options.ts';
import type { Supervisor } from './supervisor.ts';
import type { Monitors } from './threads/monitors.ts';
import type { JavaThread } from './threads/thread.ts';

interface Parts extends Pick<JavaCalls, 'handle' | 'method' | 'callVirtual' | 'enterMonitor'> {
  readonly memory: Memory;
  readonly area: MethodArea;
  readonly objects: Objects;
  readonly strings: Strings;
  readonly mirrors: Mirrors;
  readonly throwables: Throwables;
  readonly collector: Collector;
  readonly thread: JavaThread;
  readonly monitors: Monitors;
  readonly library: Library;
  readonly compiler: Compiler | undefined;
  readonly supervisor: Supervisor | undefined;
  readonly events: RuntimeEvents;
  readonly options: Pick<RuntimeSettings, 'maxMetaspaceSize' | 'maxClassSpaceSize'>;
}

/** What class loading asks of a running VM. */
export class RuntimeLoaderHost implements LoaderHost {
  private readonly vm: Parts;
  /** Those of a snapshot do not count, as those of an archive do not on HotSpot. */
  private createdClasses = 0;

  constructor(vm: Parts) {
    this.vm = vm;
  }

  get currentThreadId(): number {
    return this.vm.thread?.address ?? 0;
  }

  *askLoader(loader: LoaderData, name: string): Task<JavaClass | undefined> {
    const { vm } = this;
    const object = vm.handle(loader.object);
    // JVMS 5.3.2 leaves locking to the VM. HotSpot locks a loader that is not parallel capable.
    const isLocked = vm.objects.getReference(object.object, 'parallelLockMap') === 0;
    if (isLocked) yield* vm.enterMonitor(object.object);
    try {
      const known = loader.find(name);
      if (known) return known;
      const loadClass = vm.method('java/lang/ClassLoader', 'loadClass', '(Ljava/lang/String;)Ljava/lang/Class;');
      const mirror = yield* vm.callVirtual<ObjectReference>(
        loadClass,
        object.object,
        vm.strings.create(externalName(name)),
      );
      return mirror === 0 ? undefined : vm.mirrors.classOf(mirror);
    } finally {
      if (isLocked) vm.monitors.exit(object.object);
    }
  }

  extendClass(file: ClassFile, superclass: JavaClass | undefined): ClassFile {
    return this.vm.library.extendClass?.(file, superclass) ?? file;
  }

  classCreated(javaClass: JavaClass, source: string | undefined): void {
    const { mirrors, collector, compiler, events } = this.vm;
    this.createdClasses++;
    mirrors.create(javaClass);
    noteLayout(this.vm, javaClass);
    if (!javaClass.hasFile) return;
    if (!javaClass.data.isPermanent) collector.noteMetadata();
    compiler?.classDefined(javaClass);
    events.classLoaded?.(javaClass, source);
  }

  classLinked(javaClass: JavaClass): void {
    this.vm.supervisor?.classLinked(javaClass);
  }

  *reserveMetaspace(loader: LoaderData, bytes: number): Task {
    if (loader.isBoot || !this.fullSpace(bytes)) return;
    yield* this.vm.collector.collectFully('Metadata GC Threshold');
    const space = this.fullSpace(bytes);
    if (space) throw langError('OutOfMemoryError', space);
  }

  /** HotSpot's name for the space that has no room for a class of that many bytes, if one has none. */
  private fullSpace(bytes: number): string | undefined {
    const { area, collector, options } = this.vm;
    if (area.committed + bytes > options.maxMetaspaceSize) return 'Metaspace';
    const records = (this.createdClasses - collector.unloadedClasses) * ClassRecord.vtable;
    return records > (options.maxClassSpaceSize ?? Infinity) ? 'Compressed class space' : undefined;
  }

  isThrowable(thrown: unknown, className: string): boolean {
    return this.vm.throwables.is(thrown, className);
  }

  describeThrowable(thrown: unknown): SavedError {
    return this.vm.throwables.describe(thrown);
  }

  nameOfLoader(loader: LoaderData): string {
    const { objects, strings } = this.vm;
    if (loader.isBoot) return "'bootstrap'";
    return (
      strings.readOptional(objects.getReference(loader.object, 'nameAndId')) ??
      objects.classOf(loader.object).externalName
    );
  }

  parentOf({ object }: LoaderData): LoaderData {
    return this.vm.mirrors.loaderOf(this.vm.objects.getReference(object, 'parent'));
  }

  nameOfUnnamedModule({ object }: RuntimeModule): string {
    const hash = object === 0 ? 0 : this.vm.objects.identityHash(object);
    return `unnamed module @0x${hash.toString(16).padStart(8, '0')}`;
  }

  isPrivileged(loader: LoaderData): boolean {
    return (
      loader.isBoot ||
      (loader.isPermanent && this.vm.objects.classOf(loader.object).name.endsWith('PlatformClassLoader'))
    );
  }

  bypassesAccessControl(javaClass: JavaClass): boolean {
    return this.vm.library.bypassesAccessControl(javaClass);
  }
}
