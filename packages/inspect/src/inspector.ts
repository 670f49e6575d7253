import type { JavaClass } from '@tazza/loader';
import { findVirtualThreads, type JavaThread, type Runtime, threadRunningOn } from '@tazza/runtime';
import { checkRuntime } from './checks.ts';
import { InspectionError } from './errors.ts';
import { InspectedThread } from './inspected-thread.ts';
import { ObjectIds } from './object-ids.ts';
import { InspectedObjects } from './objects.ts';
import { Values } from './values.ts';

/** Reads and sets what is in a VM, between two slices. It runs no Java code, and reading changes nothing. */
export class Inspector {
  readonly vm: Runtime;
  readonly ids: ObjectIds;
  readonly values: Values;
  readonly objects: InspectedObjects;

  constructor(vm: Runtime) {
    checkRuntime(vm);
    this.vm = vm;
    this.ids = new ObjectIds(vm);
    this.values = new Values(vm, this.ids);
    this.objects = new InspectedObjects(vm, this.ids, this.values);
  }

  /** Those that are alive, oldest first: platform threads, and then virtual ones. Finding those walks the heap. */
  threads(): InspectedThread[] {
    const virtual = findVirtualThreads(this.vm).map((object) => new InspectedThread(this, this.ids.idOf(object)));
    return [...this.platformThreads(), ...virtual];
  }

  platformThreads(): InspectedThread[] {
    return this.vm.threads.listed().map(({ object }) => new InspectedThread(this, this.ids.idOf(object)));
  }

  /** The thread whose `Thread` object has that id. */
  thread(id: number): InspectedThread {
    if (this.objects.isA(id, 'java/lang/Thread')) return new InspectedThread(this, id);
    throw new InspectionError('wrong type', `${this.objects.classOf(id)} is no Thread`);
  }

  /** The virtual thread that is mounted on it, or else its platform thread. */
  viewOf(thread: JavaThread): InspectedThread {
    return new InspectedThread(this, this.ids.idOf(threadRunningOn(this.vm, thread).object));
  }

  /** The ids of the children of the `ThreadGroup` with that id. */
  subgroupsOf(id: number): number[] {
    const { vm, ids, objects } = this;
    if (!objects.isA(id, 'java/lang/ThreadGroup'))
      throw new InspectionError('wrong type', `${objects.classOf(id)} is no ThreadGroup`);
    return vm.library.subgroupsOf(ids.require(id)).map((group) => ids.idOf(group));
  }

  /** The ids of the `Module` objects that the VM knows. */
  modules(): number[] {
    const { vm, ids, objects } = this;
    const isDefined = (id: number): boolean => vm.objects.get(ids.require(id), 'vmModule') !== 0;
    return objects.instancesOf(vm.classes.boot('java/lang/Module')).filter(isDefined);
  }

  /** The classes that the `ClassLoader` with that id has defined or initiated (JVMS 5.3). */
  classesVisibleTo(loaderId: number): JavaClass[] {
    const loader = this.vm.mirrors.loaderOf(this.ids.addressOf(loaderId));
    return this.classes().filter(
      ({ elementType }) => elementType.isPrimitive || loader.find(elementType.name) === elementType,
    );
  }

  /** The loaded classes, interfaces and array classes. */
  classes(): JavaClass[] {
    const { area } = this.vm;
    const all = area.loaders.flatMap(({ classRecords }) => classRecords).map((record) => area.classAt(record));
    return all.filter((type) => !type.isPrimitive);
  }
}
