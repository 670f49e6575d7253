import type { ObjectReference } from '@tazza/heap-gc';
import { ClassState, ClassTrait, type JavaClass } from '@tazza/loader';
import { checkInspector } from '../checks.ts';
import type { Inspector } from '../inspector.ts';
import { viewPool } from './constant-pool.ts';
import { loaderName, type NamedVm, ownLoaderName } from './loader-names.ts';
import { type ClassName, isFileAtHand, isOfProgram, loadedClasses, nameClass, visibleLoaders } from './names.ts';

/** A class loader (JVMS 5.3), with those that delegate to it. */
export interface LoaderView {
  /** That of its `ClassLoader`, or 0 for the bootstrap loader. */
  readonly id: number;
  readonly name: string;
  readonly className: string | undefined;
  /** Of the classes that it has defined. */
  readonly classCount: number;
  readonly children: LoaderView[];
}

/** How far a class that is loaded has come (JVMS 5.4, 5.5). */
export interface ClassProgress extends ClassName {
  readonly loader: string;
  /** The same, if the program has made that loader. Another may have a class of the same name. */
  readonly ownLoader: string | undefined;
  /** The bootstrap loader's classes are trusted. */
  readonly verification: 'pending' | 'done' | 'skipped';
  readonly preparation: 'pending' | 'done';
  /** Of its symbolic references. Each is resolved when it is first used. Undefined while the class file is not in memory. */
  readonly resolution: { readonly resolved: number; readonly failed: number; readonly total: number } | undefined;
  readonly initialization: 'pending' | 'running' | 'done' | 'failed';
}

export interface ClassQuery {
  /** The id of the defining loader. Without it or `text`, the classes of the program are given. */
  readonly loader?: number;
  /** A part of the name, in any case. */
  readonly text?: string;
  readonly limit?: number;
}

const INITIALIZATION: Readonly<Record<number, ClassProgress['initialization'] | undefined>> = {
  [ClassState.Initializing]: 'running',
  [ClassState.Initialized]: 'done',
  [ClassState.Erroneous]: 'failed',
};

/** The bootstrap loader, and under it each loader that the VM has met. */
export function viewLoaders(inspector: Inspector): LoaderView {
  checkInspector(inspector);
  const { vm, ids } = inspector;
  const counts = new Map<ObjectReference, number>();
  for (const { loader } of loadedClasses(vm)) counts.set(loader.object, (counts.get(loader.object) ?? 0) + 1);
  const views = new Map<ObjectReference, LoaderView>();
  const viewOf = (object: ObjectReference): LoaderView => {
    let view = views.get(object);
    if (view) return view;
    const className = object === 0 ? undefined : vm.objects.classOf(object).externalName;
    const classCount = counts.get(object) ?? 0;
    view = { id: ids.idOf(object), name: loaderName(vm, object), className, classCount, children: [] };
    views.set(object, view);
    if (object !== 0) viewOf(vm.objects.getReference(object, 'parent')).children.push(view);
    return view;
  };
  for (const { owner } of visibleLoaders(vm).reverse()) viewOf(owner.object);
  return viewOf(0);
}

function resolutionOf(type: JavaClass): ClassProgress['resolution'] {
  const references = viewPool(type).filter(({ state }) => state !== 'constant');
  const count = (wanted: string): number => references.filter(({ state }) => state === wanted).length;
  return { resolved: count('resolved'), failed: count('failed'), total: references.length };
}

function progressOf(vm: NamedVm, type: JavaClass): ClassProgress {
  const linking = type.state === ClassState.Loaded ? 'pending' : 'done';
  return {
    ...nameClass(type),
    loader: loaderName(vm, type.loader.object),
    ownLoader: ownLoaderName(vm, type),
    verification: type.has(ClassTrait.NeedsVerification) ? linking : 'skipped',
    preparation: linking,
    resolution: isFileAtHand(type) ? resolutionOf(type) : undefined,
    initialization: INITIALIZATION[type.state] ?? 'pending',
  };
}

/** The first classes that match, and how many do. */
export function viewClasses(
  inspector: Inspector,
  { loader, text = '', limit = 60 }: ClassQuery = {},
): { classes: ClassProgress[]; count: number } {
  checkInspector(inspector);
  const { vm, ids } = inspector;
  const object = loader && ids.addressOf(loader);
  const isCandidate = (type: JavaClass): boolean =>
    loader === undefined ? text !== '' || isOfProgram(type) : type.loader.object === object && !object === !loader;
  const found = loadedClasses(vm).filter(
    (type) => isCandidate(type) && type.externalName.toLowerCase().includes(text.toLowerCase()),
  );
  return { classes: found.slice(0, limit).map((type) => progressOf(vm, type)), count: found.length };
}
