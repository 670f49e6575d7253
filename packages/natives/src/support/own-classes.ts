// Java classes that a package of Tazza's adds to a module of the JDK.
import { parseMethodDescriptor } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import { type JavaClass, langError, type Task } from '@tazza/loader';
import type { Argument, LibraryClass, Runtime, Value } from '@tazza/runtime';
import { awaiting } from '../posix/failures.ts';

/** What `java/MODULE.js` of a package exports, and the declarations of its native methods. */
export interface OwnClasses {
  readonly module: string;
  /** In Base64, by internal name. */
  readonly classes: Readonly<Record<string, string>>;
  readonly natives?: readonly LibraryClass[];
}

/** Called once for each VM, when it first needs one of the classes. A synchronous call cannot wait for a promise. */
export type OwnClassesSource = () => OwnClasses | Promise<OwnClasses>;

class Added {
  readonly bySource = new Map<OwnClassesSource, OwnClasses>();
}

function moduleNamed({ area }: Runtime, name: string): JavaClass['module'] {
  for (const loader of area.loaders) {
    const module = loader.isPermanent ? area.modules.named(loader, name) : undefined;
    if (module) return module;
  }
  throw langError('NoClassDefFoundError', `the module ${name} is not in the boot layer`);
}

/** Loads one of the classes. From then on the module's loader finds the others too, as it needs them. */
export function* ownClass(vm: Runtime, source: OwnClassesSource, name: string): Task<JavaClass> {
  const { bySource } = vm.state(Added);
  const given = bySource.get(source) ?? source();
  const own = given instanceof Promise ? yield* awaiting(given) : given;
  if (Object.keys(own.classes).length === 0)
    throw langError('NoClassDefFoundError', `${name}: this Tazza was built with no JDK. Install one, and build again`);
  const module = moduleNamed(vm, own.module);
  if (!bySource.has(source)) {
    bySource.set(source, own);
    vm.natives.table.add(own.natives ?? []);
    for (const [className, text] of Object.entries(own.classes))
      vm.classes.supply(module, className, () => Uint8Array.from(atob(text), (unit) => unit.charCodeAt(0)));
  }
  return yield* vm.classes.load(module.loader, name);
}

/**
 * A body, to go under `blocks`, that passes its receiver and arguments to a static method of one of the classes.
 * @param key the name and descriptor of that method
 */
export function delegateTo<T extends Value = ObjectReference>(
  source: OwnClassesSource,
  className: string,
  key: string,
): (vm: Runtime, ...args: Argument[]) => Task<T> {
  return function* (vm, ...args) {
    const [name, descriptor] = key.split(/(?=\()/);
    const held = parseMethodDescriptor(descriptor).parameters.map((type, index) =>
      /^[L[]/.test(type) ? vm.handle(args[index] as ObjectReference) : undefined,
    );
    const type = yield* ownClass(vm, source, className);
    const method = type.declaredMethod(name, descriptor);
    if (!method) throw langError('NoSuchMethodError', `${className}.${key}`);
    yield* vm.initialize(type);
    return yield* vm.call<T>(method, ...held.map((handle, index) => handle?.object ?? args[index]));
  };
}
