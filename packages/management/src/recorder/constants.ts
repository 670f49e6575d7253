import type { ObjectReference } from '@tazza/heap-gc';
import type { JavaClass, LoaderData, Method, RuntimeModule } from '@tazza/loader';
import { classModifiers } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import type { Pools } from './format/pools.ts';
import type { Values } from './format/types.ts';

/** A class's key is also the id of its event type, and jdk.jfr takes the low ones for the VM's. */
const FIRST_CLASS_KEY = 1000;
/** jdk.jfr finds a class's key in that of its method. */
const METHODS_PER_CLASS = 2 ** 16;
/** Above any id of a Java thread. */
const OWN_THREADS = { 'VM Thread': 2 ** 40, 'JIT Compiler': 2 ** 40 + 1 };
const THREAD = 'java.lang.Thread';

/** A thread as it was. Its key in any later epoch is given by `Constants.threadFrom`. */
export interface ThreadFacts {
  readonly id: number;
  readonly name: string | undefined;
  /** From its own to the system's. */
  readonly groups: readonly (string | undefined)[];
  readonly isVirtual: boolean;
}

/** The keys of the VM's threads, classes and methods. Asking for one puts it in the pools. No object moves. */
export class Constants {
  private readonly vm: Runtime;
  private readonly pools: Pools;
  private readonly idOffset: number;
  private readonly classKeys = new WeakMap<JavaClass, number>();
  private readonly keys = new WeakMap<LoaderData | RuntimeModule, number>();
  private readonly packageKeys = new WeakMap<RuntimeModule, Map<string, number>>();
  private groupKeys = { epoch: -1, byPath: new Map<string, number>() };
  private nextClassKey = FIRST_CLASS_KEY;

  constructor(vm: Runtime, pools: Pools) {
    this.vm = vm;
    this.pools = pools;
    this.idOffset = vm.objects.fieldOf(vm.classes.boot('java/lang/Thread'), 'tid').offset;
  }

  /** 0 for null. This and the next two leave the pools alone. */
  threadId(thread: ObjectReference): number {
    const { u32 } = this.vm.memory;
    const at = (thread + this.idOffset) >>> 2;
    return thread === 0 ? 0 : u32[at] + u32[at + 1] * 2 ** 32;
  }

  classId({ current }: JavaClass): number {
    let key = this.classKeys.get(current);
    if (key === undefined) this.classKeys.set(current, (key = this.nextClassKey++));
    return key;
  }

  methodId({ holder, index }: Method): number {
    return this.classId(holder) * METHODS_PER_CLASS + index;
  }

  factsOf(thread: ObjectReference): ThreadFacts {
    const { objects, library } = this.vm;
    const isVirtual = library.isVirtualThread(thread);
    const groups = isVirtual ? ['VirtualThreads'] : [];
    const fields = isVirtual ? 0 : library.threadFields(thread);
    let group = fields === 0 ? 0 : objects.getReference(fields, 'group');
    for (; group !== 0; group = objects.getReference(group, 'parent')) groups.push(this.nameOf(group) as string);
    return { id: this.threadId(thread), name: this.nameOf(thread), groups, isVirtual };
  }

  thread(thread: ObjectReference): number {
    const id = this.threadId(thread);
    return id && this.pools.add(THREAD, id, () => this.describeThread(this.factsOf(thread)));
  }

  threadFrom(facts: ThreadFacts | undefined): number {
    return facts?.id ? this.pools.add(THREAD, facts.id, () => this.describeThread(facts)) : 0;
  }

  /** For work that HotSpot gives to a thread that is not Java's. */
  ownThread(osName: keyof typeof OWN_THREADS): number {
    return this.pools.add(THREAD, OWN_THREADS[osName], () => ({ osName }));
  }

  class(type: JavaClass): number {
    return this.pools.add('java.lang.Class', this.classId(type), () => ({
      classLoader: this.loader(type.loader),
      name: type.name,
      package: this.package(type),
      modifiers: classModifiers(type),
      hidden: type.isHidden,
    }));
  }

  /** 0 for null. */
  classOfObject(object: ObjectReference): number {
    return object === 0 ? 0 : this.class(this.vm.objects.classOf(object));
  }

  method(method: Method): number {
    return this.pools.add('jdk.types.Method', this.methodId(method), () => ({
      type: this.class(method.holder.current),
      name: method.name,
      descriptor: method.descriptor,
      modifiers: method.accessFlags,
      hidden: method.isHidden,
    }));
  }

  /** The object of one that `isDead` can no longer be read. */
  loader(loader: LoaderData, isDead = false): number {
    return this.pools.add('jdk.types.ClassLoader', this.keyOf(loader), () => {
      if (loader.isBoot) return { name: 'bootstrap' };
      return isDead ? {} : { type: this.classOfObject(loader.object), name: this.nameOf(loader.object) };
    });
  }

  module(module: RuntimeModule): number {
    return this.pools.add('jdk.types.Module', this.keyOf(module), () => {
      const { name, version, location, loader } = module;
      return { name, version, location, classLoader: this.loader(loader) };
    });
  }

  private package({ packageName, elementType: { module } }: JavaClass): number {
    if (packageName === '') return 0;
    const keys = this.packageKeys.get(module) ?? new Map<string, number>();
    const key = keys.get(packageName) ?? this.pools.newKey();
    this.packageKeys.set(module, keys.set(packageName, key));
    return this.pools.add('jdk.types.Package', key, () => ({
      name: packageName,
      module: this.module(module),
      exported: module.exports(packageName, this.vm.area.modules.unnamed(this.vm.area.bootLoader)),
    }));
  }

  /** Threads are green, so a thread's id in the system is its id in Java, as in a thread dump. */
  private describeThread({ id, name, groups, isVirtual }: ThreadFacts): Values {
    const own = { javaName: name, javaThreadId: id, group: this.group(groups), virtual: isVirtual };
    return isVirtual ? own : { ...own, osName: name, osThreadId: id };
  }

  private group(names: ThreadFacts['groups']): number {
    if (names.length === 0) return 0;
    const { pools } = this;
    if (this.groupKeys.epoch !== pools.epoch) this.groupKeys = { epoch: pools.epoch, byPath: new Map() };
    const path = JSON.stringify(names);
    const key = this.groupKeys.byPath.get(path) ?? pools.newKey();
    this.groupKeys.byPath.set(path, key);
    return pools.add('jdk.types.ThreadGroup', key, () => ({ name: names[0], parent: this.group(names.slice(1)) }));
  }

  private nameOf(object: ObjectReference): string | undefined {
    return this.vm.strings.readOptional(this.vm.objects.getReference(object, 'name'));
  }

  private keyOf(subject: LoaderData | RuntimeModule): number {
    let key = this.keys.get(subject);
    if (key === undefined) this.keys.set(subject, (key = this.pools.newKey()));
    return key;
  }
}
