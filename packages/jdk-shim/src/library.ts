import type { ClassFile } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import type { HiddenField, JavaClass, Task } from '@tazza/loader';
import { classModifiers, Release } from '@tazza/natives';
import { type Library, type Runtime, ThreadRecord, type VirtualThreadLibrary } from '@tazza/runtime';
import { checkFeature } from './arguments.ts';
import { mainThreadGroup } from './boot.ts';
import { isEvent, withEventMembers } from './event-classes.ts';
import { InvokeLinker } from './invoke/invoke-linker.ts';
import { attachCurrentThread, threadFields } from './threads.ts';
import { OpenJdkVirtualThreads } from './virtual-threads.ts';

/** What HotSpot injects into the classes of that release, and later releases declare. */
export function hiddenFieldsOf(feature: number): Record<string, HiddenField[]> {
  checkFeature(feature);
  if (feature >= 25) return {};
  return {
    'java/lang/Class': [
      { name: 'protectionDomain', descriptor: 'Ljava/security/ProtectionDomain;' },
      { name: 'signers', descriptor: '[Ljava/lang/Object;' },
    ],
  };
}

/** OpenJDK's class library, as the runtime sees it. */
export class OpenJdkLibrary extends InvokeLinker implements Library {
  readonly #vm: Runtime;
  #mirrorsHaveModifiers: boolean | undefined;

  constructor(vm: Runtime) {
    super(vm);
    this.#vm = vm;
  }

  get virtualThreads(): VirtualThreadLibrary {
    return this.#vm.state(OpenJdkVirtualThreads);
  }

  extendClass(file: ClassFile, superclass: JavaClass | undefined): ClassFile {
    return isEvent(superclass) ? withEventMembers(file, this.#vm.provided(Release).recorder.hasEventHandlers) : file;
  }

  fillMirror(javaClass: JavaClass): void {
    const { objects } = this.#vm;
    const { mirror, component } = javaClass;
    if (component) objects.set(mirror, 'componentType', component.mirror);
    if (!(this.#mirrorsHaveModifiers ??= objects.classOf(mirror).fieldNamed('modifiers') !== undefined)) return;
    objects.set(mirror, 'modifiers', classModifiers(javaClass));
    objects.set(mirror, 'primitive', javaClass.isPrimitive);
  }

  setThreadStatus(threadObject: ObjectReference, status: number): void {
    const fields = threadFields(this.#vm, threadObject);
    if (fields !== 0) this.#vm.objects.set(fields, 'threadStatus', status);
  }

  threadFields(threadObject: ObjectReference): ObjectReference {
    return threadFields(this.#vm, threadObject);
  }

  isVirtualThread(object: ObjectReference): boolean {
    const type = this.#vm.area.bootLoader.find('java/lang/BaseVirtualThread');
    return type !== undefined && this.#vm.objects.isInstance(object, type);
  }

  /** With no bindings, the library looks for them on the stack. */
  forgetScopedValues(): void {
    const { thread, classes, objects } = this.#vm;
    if (!classes.boot('java/lang/Thread').fieldNamed('scopedValueBindings')) return;
    thread.setWord(ThreadRecord.scopedValueCache, 0);
    objects.set(thread.currentObject, 'scopedValueBindings', 0);
  }

  /** From 21 on a group holds most of its subgroups weakly. */
  subgroupsOf(group: ObjectReference): ObjectReference[] {
    const { objects, classes } = this.#vm;
    const type = classes.boot('java/lang/ThreadGroup');
    const listed = (name: string): ObjectReference[] => {
      const field = type.fieldNamed(name);
      const array = (field ? objects.read(group, field.offset, 'L') : 0) as ObjectReference;
      return array === 0 ? [] : objects.elements(array).filter((element) => element !== 0);
    };
    const weak = listed('weaks').map((reference) => objects.getReference(reference, 'referent'));
    return [...new Set([...listed('groups'), ...weak])].filter((child) => child !== 0);
  }

  *attachSystemThread(name: string): Task {
    const vm = this.#vm;
    yield* attachCurrentThread(vm, vm.objects.getReference(mainThreadGroup(vm), 'parent'), name, true);
    vm.objects.set(threadFields(vm, vm.thread.object), 'daemon', true);
  }

  /** Up to 21, the accessors that core reflection and serialization generate. */
  bypassesAccessControl(javaClass: JavaClass): boolean {
    for (let type: JavaClass | undefined = javaClass; type; type = type.superclass) {
      if (type.name === 'jdk/internal/reflect/MagicAccessorImpl') return type.loader.isBoot;
    }
    return false;
  }
}
