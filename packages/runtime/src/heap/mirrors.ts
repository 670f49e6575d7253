import { type Memory, type ObjectReference, type RecordAddress, Shape } from '@tazza/heap-gc';
import { type JavaClass, layOutStatics, type LoaderData, type MethodArea, type RuntimeModule } from '@tazza/loader';
import { Globals } from '../globals.ts';
import type { Library } from '../interfaces.ts';
import type { Objects } from './objects.ts';

const BUILT_IN_LOADERS = ['PlatformClassLoader', 'AppClassLoader'].map(
  (name) => `jdk/internal/loader/ClassLoaders$${name}`,
);

interface Parts {
  readonly memory: Memory;
  readonly area: MethodArea;
  readonly objects: Objects;
  readonly library: Library;
  readonly collector: { noteMetadata(): void };
}

/** Between the VM's classes, loaders and modules and the Java objects that stand for them. */
export class Mirrors {
  private readonly vm: Parts;
  /** Classes that were loaded before `java.lang.Class`. */
  private readonly early: JavaClass[] = [];

  constructor(vm: Parts) {
    this.vm = vm;
  }

  /** The class that a `Class` object stands for. */
  classOf(mirror: ObjectReference): JavaClass {
    const { area, memory } = this.vm;
    return area.classAt(memory.recordAt(mirror, memory.word(Globals.mirrorClassOffset)));
  }

  /** The VM's side of a `ClassLoader`, or of null. */
  loaderOf(object: ObjectReference): LoaderData {
    const { objects, area } = this.vm;
    if (object === 0) return area.bootLoader;
    const known = objects.get(object, 'vmData') as RecordAddress;
    if (known !== 0) return area.loaderAt(known);
    const loader = area.newLoader(object, BUILT_IN_LOADERS.includes(objects.classOf(object).name));
    objects.set(object, 'vmData', loader.address);
    const unnamed = objects.getReference(object, 'unnamedModule');
    if (unnamed !== 0) this.bindModule(area.modules.unnamed(loader), unnamed);
    this.vm.collector.noteMetadata();
    return loader;
  }

  /** The VM's side of a `Module`. Undefined for a named one that is not yet defined. */
  moduleOf(object: ObjectReference): RuntimeModule | undefined {
    const { objects, area } = this.vm;
    const known = objects.get(object, 'vmModule') as RecordAddress;
    if (known !== 0) return area.modules.at(known);
    if (objects.getReference(object, 'name') !== 0) return undefined;
    return area.modules.unnamed(this.loaderOf(objects.getReference(object, 'loader')));
  }

  /** Classes that are already in the module do not learn of its object. */
  bindModule(module: RuntimeModule, object: ObjectReference): void {
    module.object = object;
    this.vm.objects.set(object, 'vmModule', module.address);
  }

  /** Gives a new class its mirror, which holds its static fields. */
  create(javaClass: JavaClass): void {
    const { objects, area, memory, library } = this.vm;
    if (memory.recordAt(Globals.classOfClass) === 0) {
      this.early.push(javaClass);
      if (javaClass.name !== 'java/lang/Class') return;
      memory.setWord(Globals.classOfClass, 0, javaClass.address);
      memory.setWord(Globals.mirrorClassOffset, 0, objects.fieldOf(javaClass, 'vmClass').offset);
      for (const type of this.early.splice(0)) this.create(type);
      return;
    }
    const type = area.classAt(memory.recordAt(Globals.classOfClass));
    const { size, references } = layOutStatics(javaClass, type.instanceSize);
    const mirror = objects.newInstance(type, size);
    memory.setWord(mirror, type.word(Shape.extraA), size);
    memory.setWord(mirror, type.word(Shape.extraB), references);
    memory.setWord(mirror, memory.word(Globals.mirrorClassOffset), javaClass.address);
    memory.setReference(javaClass.mirrorSlot, mirror);
    objects.set(mirror, 'classLoader', javaClass.loader.object);
    objects.set(mirror, 'module', javaClass.module.object);
    library.fillMirror(javaClass);
  }
}
