import { externalName } from '@tazza/classfile';
import { defineRecord, type RecordAddress } from '@tazza/heap-gc';
import { LoaderRecord } from './class-loader.ts';
import { langError } from './errors.ts';
import type { JavaClass, LoaderData } from './java-class.ts';
import type { NativeMemory } from './memory/native-memory.ts';
import { readRecord } from './memory/record-view.ts';

/** A set of loaders that must agree on a name, as a node of a union-find forest. `users` counts loaders and children. */
const Constraint = defineRecord(['parent', 'definerId', 'users']);

/** What constraints need of the method area. */
interface ConstraintArea {
  readonly native: NativeMemory;
  readonly loaders: readonly LoaderData[];
}

function addUsers({ memory }: NativeMemory, set: RecordAddress, change: number): number {
  const users = memory.word(set, Constraint.users) + change;
  memory.setWord(set, Constraint.users, users);
  return users;
}

/** Frees the sets that only a dead loader was in. */
export function dropConstraints(native: NativeMemory, loader: LoaderData): void {
  const { memory } = native;
  if (loader.word(LoaderRecord.constraints) === 0) return;
  for (let [, set] of loader.table(LoaderRecord.constraints).entries()) {
    while (set !== 0 && addUsers(native, set, -1) === 0) {
      const parent = readRecord(memory, set, Constraint.parent);
      native.free(set);
      set = parent;
    }
  }
}

/** Loading constraints (JVMS 5.3.4). A class is known by its name and its defining loader. */
export class LoaderConstraints {
  private readonly area: ConstraintArea;

  constructor(area: ConstraintArea) {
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
    loader.memory.setWord(set, Constraint.definerId, javaClass.loader.id);
    return undefined;
  }

  private unite(name: string, first: LoaderData, second: LoaderData): boolean {
    const loaders = [first, second];
    const loaded = loaders.map((loader) => loader.find(name));
    if (loaded[0] && loaded[1]) return loaded[0] === loaded[1];
    const sets = loaders.map((loader) => this.setOf(loader, name));
    const [one, other] = sets.map((set, i) => loaded[i]?.loader.id ?? this.definerOf(set));
    if (one !== 0 && other !== 0 && one !== other) return false;

    const { native } = this.area;
    const root = sets[0] || sets[1] || native.allocateRecord(Constraint.SIZE);
    if (root === 0) throw langError('OutOfMemoryError', 'Metaspace');
    native.memory.setWord(root, Constraint.definerId, one || other);
    sets.forEach((set, i) => {
      if (set !== root) addUsers(native, root, 1);
      if (set === 0) loaders[i].table(LoaderRecord.constraints).set(name, root);
      else if (set !== root) native.memory.setWord(set, Constraint.parent, root);
    });
    return true;
  }

  private setOf(loader: LoaderData, name: string): RecordAddress {
    const { memory } = loader;
    let set = loader.table(LoaderRecord.constraints).get(name);
    while (set !== 0 && memory.word(set, Constraint.parent) !== 0) set = readRecord(memory, set, Constraint.parent);
    return set;
  }

  /** 0 if the set has no class yet, or that class was unloaded. */
  private definerOf(set: RecordAddress): number {
    const id = set === 0 ? 0 : this.area.native.memory.word(set, Constraint.definerId);
    return id !== 0 && this.area.loaders.some((loader) => loader.id === id) ? id : 0;
  }
}
