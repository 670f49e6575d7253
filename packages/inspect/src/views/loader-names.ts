import type { ObjectReference } from '@tazza/heap-gc';
import type { JavaClass } from '@tazza/loader';
import type { HeapAccess, Runtime } from '@tazza/runtime';
import { withoutPackage } from './names.ts';

/** A VM that keeps the names of its loaders. */
export type NamedVm = HeapAccess & Pick<Runtime, 'state'>;

/** The names that loaders have been shown by. */
class LoaderNames {
  readonly byId = new Map<number, string>();
  readonly counts = new Map<string, number>();
}

function givenName({ objects, strings }: HeapAccess, object: ObjectReference): string {
  return (
    strings.readOptional(objects.getReference(object, 'name')) ?? withoutPackage(objects.classOf(object).externalName)
  );
}

function isBuiltIn({ objects }: HeapAccess, object: ObjectReference): boolean {
  return object === 0 || objects.classOf(object).name.startsWith('jdk/internal/loader/ClassLoaders$');
}

/** For the address of a `ClassLoader`, or null. The second of one name is `name #2`. */
export function loaderName(vm: NamedVm, object: ObjectReference): string {
  if (object === 0) return 'bootstrap';
  const loader = isBuiltIn(vm, object)
    ? undefined
    : vm.area.loaders.find(({ owner }) => owner.object === object)?.owner;
  if (!loader) return givenName(vm, object);
  const { byId, counts } = vm.state(LoaderNames);
  if (byId.has(loader.id)) return byId.get(loader.id) as string;
  // Older ones are numbered first, whichever is asked for.
  for (const { owner } of vm.area.loaders.toReversed()) {
    if (byId.has(owner.id) || isBuiltIn(vm, owner.object)) continue;
    const name = givenName(vm, owner.object);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    byId.set(owner.id, count === 1 ? name : `${name} #${count}`);
  }
  return byId.get(loader.id) as string;
}

/** The name of a class's loader, unless that is one of the JDK's three. */
export function ownLoaderName(vm: NamedVm, { elementType: { loader } }: JavaClass): string | undefined {
  return isBuiltIn(vm, loader.object) ? undefined : loaderName(vm, loader.object);
}
