import { externalName } from '@tazza/classfile';
import { defineRecord } from '@tazza/heap-gc';
import { type LoaderData, LoaderRecord } from './class-loader.ts';
import { langError } from './errors.ts';
import type { JavaClass } from './java-class.ts';
import type { MethodArea } from './method-area.ts';

/** A set of loaders that must agree on a name, as a node of a union-find forest. `users` counts loaders and children. */
const Constraint = defineRecord(['parent', 'definerId', 'users']);

/** Frees the sets that only a dead loader was in. */
export function dropConstraints({ native, memory: { u32 } }: MethodArea, loader: LoaderData): void {
  if (loader.word(LoaderRecord.constraints) === 0) return;
  for (let [, set] of loader.table(LoaderRecord.constraints).entries()) {
    while (set !== 0 && --u32[(set + Constraint.users) >>> 2] === 0) {
      const parent = u32[(set + Constraint.parent) >>> 2];
      native.free(set);
      set = parent;
    }
  }
}

/** Loading constraints (JVMS 5.3.4). A class is known by its name and its defining loader. */
export class LoaderConstraints {
  private readonly area: MethodArea;

  constructor(area: MethodArea) {
    this.area = area;
  }

  /** Makes two loaders agree on every class in a descriptor. Returns the name of one on which they cannot. */
  impose(descriptor: string, first: LoaderData, second: LoaderData): string | undefined {
    if (first === second) return undefined;
    for (const [, name] of descriptor.matchAll(/L([^;]+);/g)) {
      // Only the built-in loaders define these, and they agree.
      if (!name.startsWith('java/') && !this.unite(name, first, second)) return externalName(name);
    }
    return undefined;
  }

  /** Notes that `loader` is about to be recorded for `javaClass`, or returns the class that a constraint demands instead. */
  admit(loader: LoaderData, javaClass: JavaClass): JavaClass | undefined {
    const set = this.setOf(loader, javaClass.name);
    if (set === 0) return undefined;
    const definer = this.definerOf(set);
    if (definer !== 0 && definer !== javaClass.loader.id) {
      return this.area.loaders.find(({ id }) => id === definer)?.find(javaClass.name);
    }
    this.area.memory.u32[(set + Constraint.definerId) >>> 2] = javaClass.loader.id;
    return undefined;
  }

  private unite(name: string, first: LoaderData, second: LoaderData): boolean {
    const loaders = [first, second];
    const loaded = loaders.map((loader) => loader.find(name));
    if (loaded[0] && loaded[1]) return loaded[0] === loaded[1];
    const sets = loaders.map((loader) => this.setOf(loader, name));
    const [one, other] = sets.map((set, i) => loaded[i]?.loader.id ?? this.definerOf(set));
    if (one !== 0 && other !== 0 && one !== other) return false;

    const { u32 } = this.area.memory;
    const root = sets[0] || sets[1] || this.area.native.allocateZeroed(Constraint.SIZE);
    if (root === 0) throw langError('OutOfMemoryError', 'Metaspace');
    u32[(root + Constraint.definerId) >>> 2] = one || other;
    sets.forEach((set, i) => {
      if (set !== root) u32[(root + Constraint.users) >>> 2]++;
      if (set === 0) loaders[i].table(LoaderRecord.constraints).set(name, root);
      else if (set !== root) u32[(set + Constraint.parent) >>> 2] = root;
    });
    return true;
  }

  private setOf(loader: LoaderData, name: string): number {
    const { u32 } = this.area.memory;
    let set = loader.table(LoaderRecord.constraints).get(name);
    while (set !== 0 && u32[(set + Constraint.parent) >>> 2] !== 0) set = u32[(set + Constraint.parent) >>> 2];
    return set;
  }

  /** 0 if the set has no class yet, or that class was unloaded. */
  private definerOf(set: number): number {
    const id = set === 0 ? 0 : this.area.memory.u32[(set + Constraint.definerId) >>> 2];
    return id !== 0 && this.area.loaders.some((loader) => loader.id === id) ? id : 0;
  }
}
