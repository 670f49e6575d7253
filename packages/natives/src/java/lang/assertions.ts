import type { ObjectReference } from '@tazza/heap-gc';
import type { JavaClass, Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { stringArray } from '../../support/common.ts';
import { Settings } from '../../support/settings.ts';

/** What the command line says of a class: its own directive, else that of the closest package, else the default. */
export function assertionsAreDesired(vm: Runtime, type: JavaClass): boolean {
  const { user, system, directives } = vm.provided(Settings).assertions;
  if (!type.hasFile) return false;
  const lookUp = (wanted: string, ofPackage: boolean): boolean | undefined =>
    directives.findLast(({ name, isPackage }) => isPackage === ofPackage && name === wanted)?.enabled;
  let name = type.externalName;
  let enabled = lookUp(name, false) ?? (name.includes('.') ? undefined : lookUp('', true));
  while (enabled === undefined && name.includes('.')) {
    name = name.slice(0, name.lastIndexOf('.'));
    enabled = lookUp(name, true);
  }
  return enabled ?? (type.loader.isBoot ? system : user);
}

/** `ClassLoader.retrieveDirectives` */
export function* retrieveDirectives(vm: Runtime): Task<ObjectReference> {
  const { objects } = vm;
  const { user, directives } = vm.provided(Settings).assertions;
  const result = yield* vm.construct(vm.classes.boot('java/lang/AssertionStatusDirectives'), '()V');
  for (const [ofPackage, names, switches] of [
    [false, 'classes', 'classEnabled'],
    [true, 'packages', 'packageEnabled'],
  ] as const) {
    const chosen = directives.filter(({ isPackage }) => isPackage === ofPackage);
    const flags = objects.newArray('[Z', chosen.length);
    objects.bytes(flags).set(chosen.map(({ enabled }) => Number(enabled)));
    objects.set(result, switches, flags);
    objects.set(
      result,
      names,
      stringArray(
        vm,
        chosen.map(({ name }) => name),
      ),
    );
  }
  objects.set(result, 'deflt', user);
  return result;
}
