import { Shape } from '@tazza/heap-gc';
import { type JavaClass, layOutStatics, type LoaderData, type RuntimeModule } from '@tazza/loader';
import { Globals } from '../globals.ts';
import type { Runtime } from '../runtime.ts';

const BUILT_IN_LOADERS = ['PlatformClassLoader', 'AppClassLoader'].map(
  (name) => `jdk/internal/loader/ClassLoaders$${name}`,
);

/** Between the VM's classes, loaders and modules and the Java objects that stand for them. */
export class Mirrors {
  private readonly vm: Runtime;
  /** Classes that were loaded before `java.lang.Class`. */
  private readonly early: JavaClass[] = [];

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  /** The class that a `Class` object stands for. */
  classOf(mirror: number): JavaClass {
    const { u32 } = this.vm.memory;
    return this.vm.area.classAt(u32[(mirror + u32[Globals.mirrorClassOffset >>> 2]) >>> 2]);
  }

  /** The VM's side of a `ClassLoader`, or of null. */
  loaderOf(object: number): LoaderData {
    const { objects, area } = this.vm;
    if (object === 0) return area.bootLoader;
    const known = objects.get(object, 'vmData');
    if (known !== 0) return area.loaderAt(known);
    const loader = area.newLoader(object, BUILT_IN_LOADERS.includes(objects.classOf(object).name));
    objects.set(object, 'vmData', loader.address);
    const unnamed = objects.get(object, 'unnamedModule');
    if (unnamed !== 0) this.bindModule(area.modules.unnamed(loader), unnamed);
    this.vm.collector.noteMetadata();
    return loader;
  }

  /** The VM's side of a `Module`. Undefined for a named one that is not yet defined. */
  moduleOf(object: number): RuntimeModule | undefined {
    const { objects, area } = this.vm;
    const known = objects.get(object, 'vmModule');
    if (known !== 0) return area.modules.at(known);
    if (objects.get(object, 'name') !== 0) return undefined;
    return area.modules.unnamed(this.loaderOf(objects.get(object, 'loader')));
  }

  /** Classes that are already in the module do not learn of its object. */
  bindModule(module: RuntimeModule, object: number): void {
    module.object = object;
    this.vm.objects.set(object, 'vmModule', module.address);
  }

  /** Gives a new class its mirror, which holds its static fields. */
  create(javaClass: JavaClass): void {
    const { objects, area, memory, library } = this.vm;
    const { u32 } = memory;
    if (u32[Globals.classOfClass >>> 2] === 0) {
      this.early.push(javaClass);
      if (javaClass.name !== 'java/lang/Class') return;
      u32[Globals.classOfClass >>> 2] = javaClass.address;
      u32[Globals.mirrorClassOffset >>> 2] = objects.fieldOf(javaClass, 'vmClass').offset;
      for (const type of this.early.splice(0)) this.create(type);
      return;
    }
    const type = area.classAt(u32[Globals.classOfClass >>> 2]);
    const { size, references } = layOutStatics(javaClass, type.instanceSize);
    const mirror = objects.newInstance(type, size);
    u32[(mirror + type.word(Shape.extraA)) >>> 2] = size;
    u32[(mirror + type.word(Shape.extraB)) >>> 2] = references;
    u32[(mirror + u32[Globals.mirrorClassOffset >>> 2]) >>> 2] = javaClass.address;
    u32[javaClass.mirrorSlot >>> 2] = mirror;
    objects.set(mirror, 'classLoader', javaClass.loader.object);
    objects.set(mirror, 'module', javaClass.module.object);
    library.fillMirror(javaClass);
  }
}
