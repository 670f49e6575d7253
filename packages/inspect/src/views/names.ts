import { Access, typeName } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import { ClassRecord, type JavaClass, type LoaderData, type Method } from '@tazza/loader';
import type { HeapAccess } from '@tazza/runtime';

/** A class, as plain data. */
export interface ClassName {
  /** Names it to the views. It is the same in every run that loads classes in the same order. */
  readonly key: string;
  /** As Java source writes it: `java.util.Map$Entry`, `int[]`. */
  readonly name: string;
  readonly isOfProgram: boolean;
}

export interface MethodName {
  readonly holder: ClassName;
  /** Among the methods of its class file. */
  readonly index: number;
  readonly name: string;
  /** Without packages: `add(int, Object)`. */
  readonly signature: string;
}

const MODIFIERS = ['Public', 'Protected', 'Private', 'Abstract', 'Static', 'Final'] as const;

/** Whether the class is no part of the JDK. */
export function isOfProgram({ elementType: { loader, module } }: JavaClass): boolean {
  return !loader.isBoot && !module.location?.startsWith('jrt:');
}

/** False for a class file that a snapshot left out, and that nothing has needed since. Reading it could mean a download. */
export function isFileAtHand(type: JavaClass): boolean {
  return type.memory.u8[type.word(ClassRecord.bytes)] !== 0;
}

export function withoutPackage(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

export function sourceName(type: JavaClass): string {
  return type.component ? `${sourceName(type.component)}[]` : type.externalName;
}

/** Where its source is by convention, such as `shop/Cart.java`. */
export function sourcePathOf({ packageName, file: { sourceFile } }: JavaClass): string | undefined {
  return sourceFile && [packageName, sourceFile].filter(Boolean).join('/');
}

export function nameClass(type: JavaClass): ClassName {
  return { key: `${type.data.id} ${type.name}`, name: sourceName(type), isOfProgram: isOfProgram(type) };
}

export function nameMethod({ holder, index, name, parameters }: Method): MethodName {
  const types = parameters.map((type) => withoutPackage(typeName(type)));
  return { holder: nameClass(holder), index, name, signature: `${name}(${types.join(', ')})` };
}

/** `Point.move(int, int)` */
export function methodLabel(method: Method): string {
  return `${withoutPackage(sourceName(method.holder))}.${nameMethod(method).signature}`;
}

export function modifiersOf(accessFlags: number, ...more: (keyof typeof Access)[]): string {
  return [...MODIFIERS, ...more]
    .filter((flag) => (accessFlags & Access[flag]) !== 0)
    .join(' ')
    .toLowerCase();
}

/** Newest first, and without the second application loader in which a snapshot was warmed up: no program can see that. */
export function visibleLoaders({ area, objects }: HeapAccess): LoaderData[] {
  const builtIn = area.bootLoader.find('jdk/internal/loader/ClassLoaders');
  const app = builtIn ? objects.getStaticReference(builtIn, 'APP_LOADER') : 0;
  const isTwin = (object: ObjectReference): boolean =>
    object !== app && objects.classOf(object) === objects.classOf(app);
  return area.loaders.filter(({ owner }) => app === 0 || owner.isBoot || !isTwin(owner.object));
}

/** The classes and interfaces that have a class file, oldest first. */
export function loadedClasses(vm: HeapAccess): JavaClass[] {
  return visibleLoaders(vm)
    .flatMap(({ classRecords }) => classRecords)
    .reverse()
    .map((record) => vm.area.classAt(record))
    .filter(({ hasFile }) => hasFile);
}

/** Undefined if it is not loaded, or not any more. */
export function findClass({ area }: HeapAccess, key: string): JavaClass | undefined {
  const [, id, name] = /^(\d+) (.*)$/s.exec(key) ?? [];
  const records = area.loaders.find((loader) => loader.id === Number(id))?.classRecords ?? [];
  return records.map((record) => area.classAt(record)).find((type) => type.name === name && type.hasFile);
}
