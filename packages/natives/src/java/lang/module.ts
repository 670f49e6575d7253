import { externalName } from '@tazza/classfile';
import { type ExportTarget, langError, type LoaderData, type RuntimeModule } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { internalName, nonNull } from '../../support/common.ts';

function illegalArgument(message: string): never {
  throw langError('IllegalArgumentException', message);
}

function checkPackages(vm: Runtime, loader: LoaderData, name: string, packages: readonly string[]): void {
  const { area, classes } = vm;
  const inUnnamed = new Set(
    loader.classRecords
      .map((record) => (loader.isBoot ? undefined : area.classAt(record)))
      .map((type) => (type && type.module.name === undefined ? type.packageName : undefined)),
  );
  for (const packageName of packages) {
    if (/^java(\/|$)/.test(packageName) && !classes.host.isPrivileged(loader)) {
      const loaderName = classes.host.nameOfLoader(loader);
      illegalArgument(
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
  vm: Runtime,
  object: number,
  isOpen: number,
  version: number,
  location: number,
  names: number,
): void {
  const { area, objects, strings, mirrors } = vm;
  const name =
    strings.readOptional(objects.get(nonNull(object), 'name')) ?? illegalArgument('Module name cannot be null');
  const loader = mirrors.loaderOf(objects.get(object, 'loader'));
  const isBase = name === 'java.base' && loader.isBoot && !area.modules.isStarted;
  if (name === 'java.base' && !isBase) illegalArgument('Class loader must be the boot class loader');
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

function moduleArgument(vm: Runtime, object: number): RuntimeModule {
  return vm.mirrors.moduleOf(nonNull(object)) ?? illegalArgument('module is invalid');
}

function addExports(vm: Runtime, from: number, packageObject: number, target: ExportTarget): void {
  const module = moduleArgument(vm, from);
  const packageName = internalName(vm.strings.read(packageObject));
  if (module.name !== undefined && vm.area.modules.ofPackage(module.loader, packageName) !== module) {
    illegalArgument(`Package ${packageName} not found in from_module ${module.name}`);
  }
  module.addExports(packageName, target);
}

export const moduleNatives: NativeTable = {
  'java/lang/Module': {
    defineModule0: defineModule,
    addReads0: (vm, from: number, to: number) =>
      moduleArgument(vm, from).addReads(to === 0 ? 'all-unnamed' : moduleArgument(vm, to)),
    addExports0: (vm, from: number, name: number, to: number) => addExports(vm, from, name, moduleArgument(vm, to)),
    addExportsToAll0: (vm, from: number, name: number) => addExports(vm, from, name, 'all'),
    addExportsToAllUnnamed0: (vm, from: number, name: number) => addExports(vm, from, name, 'all-unnamed'),
  },
};
