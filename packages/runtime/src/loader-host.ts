import { externalName } from '@tazza/classfile';
import {
  ClassRecord,
  type JavaClass,
  langError,
  type LoaderData,
  type LoaderHost,
  type RuntimeModule,
  type SavedError,
  type Task,
} from '@tazza/loader';
import { noteLayout } from './library-layout.ts';
import type { Runtime } from './runtime.ts';

/** What class loading asks of a running VM. */
export class RuntimeLoaderHost implements LoaderHost {
  private readonly vm: Runtime;
  /** Those of a snapshot do not count, as those of an archive do not on HotSpot. */
  private createdClasses = 0;

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  get currentThreadId(): number {
    return this.vm.thread?.address ?? 0;
  }

  *askLoader(loader: LoaderData, name: string): Task<JavaClass | undefined> {
    const { vm } = this;
    const object = vm.handle(loader.object);
    // JVMS 5.3.2 leaves locking to the VM. HotSpot locks a loader that is not parallel capable.
    const isLocked = vm.objects.get(object.object, 'parallelLockMap') === 0;
    if (isLocked) yield* vm.enterMonitor(object.object);
    try {
      const known = loader.find(name);
      if (known) return known;
      const loadClass = vm.method('java/lang/ClassLoader', 'loadClass', '(Ljava/lang/String;)Ljava/lang/Class;');
      const mirror = yield* vm.callVirtual(loadClass, object.object, vm.strings.create(externalName(name)));
      return mirror === 0 ? undefined : vm.mirrors.classOf(mirror);
    } finally {
      if (isLocked) vm.monitors.exit(object.object);
    }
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
    return strings.readOptional(objects.get(loader.object, 'nameAndId')) ?? objects.classOf(loader.object).externalName;
  }

  parentOf({ object }: LoaderData): LoaderData {
    return this.vm.mirrors.loaderOf(this.vm.objects.get(object, 'parent'));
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
