import { externalName } from '@tazza/classfile';
import type { ObjectReference } from '@tazza/heap-gc';
import { type ExportTarget, langError, type LoaderData, type RuntimeModule } from '@tazza/loader';
import { type HeapAccess, libraryClass } from '@tazza/runtime';
import { internalName, nonNull } from '../../support/common.ts';

function refuse(message: string): never {
  throw langError('IllegalArgumentException', message);
}

function checkPackages(vm: HeapAccess, loader: LoaderData, name: string, packages: readonly string[]): void {
  const { area, classes } = vm;
  const inUnnamed = new Set(
    loader.classRecords
      .map((record) => (loader.isBoot ? undefined : area.classAt(record)))
      .map((type) => (type && type.module.name === undefined ? type.packageName : undefined)),
  );
  for (const packageName of packages) {
    if (/^java(\/|$)/.test(packageName) && !classes.host.isPrivileged(loader)) {
      const loaderName = classes.host.nameOfLoader(loader);
      refuse(
        `Class loader (instance of): ${loaderName} tried to define prohibited package name: ${externalName(packageName)}`,
      );
    }
    const other = area.modules.ofPackage(loader, packageName);
    if (!other && !inUnnamed.has(packageName)) continue;
    const where = other ? `another module, ${other.name},` : 'the unnamed module';
    const message = `Package ${packageName} for module ${name} is already in ${where} defined to the class loader`;
    throw langError('IllegalStateException', message);
  }
}

function defineModule(
  vm: HeapAccess,
  object: ObjectReference,
  isOpen: number,
  version: ObjectReference,
  location: ObjectReference,
  names: ObjectReference,
): void {
  const { area, objects, strings, mirrors } = vm;
  const name =
    strings.readOptional(objects.getReference(nonNull(object), 'name')) ?? refuse('Module name cannot be null');
  const loader = mirrors.loaderOf(objects.getReference(object, 'loader'));
  const isBase = name === 'java.base' && loader.isBoot && !area.modules.isStarted;
  if (name === 'java.base' && !isBase) refuse('Class loader must be the boot class loader');
  if (!isBase && area.modules.named(loader, name))
    throw langError('IllegalStateException', `Module ${name} is already defined`);
  const packages = names === 0 ? [] : objects.elements(names).map((string) => internalName(strings.read(string)));
  checkPackages(vm, loader, name, packages);

  const module = isBase ? area.modules.javaBase : area.modules.create(loader, name);
  module.define({
    isOpen: isOpen !== 0,
    version: strings.readOptional(version),
    location: strings.readOptional(location),
    packages,
  });
  mirrors.bindModule(module, object);
  if (!isBase) return;
  // Every class so far was made before there was a module to put in its mirror.
  for (const record of area.loaders.flatMap((data) => data.classRecords))
    objects.set(area.classAt(record).mirror, 'module', object);
}

function moduleArgument(vm: HeapAccess, object: ObjectReference): RuntimeModule {
  return vm.mirrors.moduleOf(nonNull(object)) ?? refuse('module is invalid');
}

function addExports(vm: HeapAccess, from: ObjectReference, packageObject: ObjectReference, target: ExportTarget): void {
  const module = moduleArgument(vm, from);
  const packageName = internalName(vm.strings.read(packageObject));
  if (module.name !== undefined && vm.area.modules.ofPackage(module.loader, packageName) !== module) {
    refuse(`Package ${packageName} not found in from_module ${module.name}`);
  }
  module.addExports(packageName, target);
}

export const moduleMethods = libraryClass('java/lang/Module', {
  'static defineModule0(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V': {
    throws: defineModule,
  },
  'static addReads0(Ljava/lang/Module;Ljava/lang/Module;)V': {
    throws: (vm, from, to) => moduleArgument(vm, from).addReads(to === 0 ? 'all-unnamed' : moduleArgument(vm, to)),
  },
  'static addExports0(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V': {
    throws: (vm, from, name, to) => addExports(vm, from, name, moduleArgument(vm, to)),
  },
  'static addExportsToAll0(Ljava/lang/Module;Ljava/lang/String;)V': {
    throws: (vm, from, name) => addExports(vm, from, name, 'all'),
  },
  'static addExportsToAllUnnamed0(Ljava/lang/Module;Ljava/lang/String;)V': {
    throws: (vm, from, name) => addExports(vm, from, name, 'all-unnamed'),
  },
});
