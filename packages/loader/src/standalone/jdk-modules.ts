import { type JImage, type ModuleDescriptor, parseClass, readModule } from '@tazza/classfile';
import type { RuntimeModule } from '../java-class.ts';
import type { MethodArea } from '../method-area.ts';

/** Defines the modules of a JDK as they are needed, all in the boot loader. In a VM, the class library does this. */
export class JdkModules {
  private readonly area: MethodArea;
  private readonly image: JImage;
  /** Of each defined module: itself, and those that whoever requires it reads too. */
  private readonly implied = new Map<string, ReadonlySet<RuntimeModule>>();

  constructor(area: MethodArea, image: JImage) {
    this.area = area;
    this.image = image;
    this.require('java.base');
  }

  /** Defines the module that has the package, if one does, and all that it requires. */
  provide(packageName: string): void {
    const name = this.image.moduleOf(packageName);
    if (name !== undefined) this.require(name);
  }

  private require(name: string): ReadonlySet<RuntimeModule> {
    const known = this.implied.get(name);
    if (known) return known;
    const implied = new Set([this.named(name)]);
    this.implied.set(name, implied);
    const bytes = this.image.findIn(name, 'module-info.class');
    const descriptor = bytes && readModule(parseClass(bytes));
    if (descriptor) this.define(descriptor, implied);
    return implied;
  }

  private define({ name, packages, exports, requires }: ModuleDescriptor, implied: Set<RuntimeModule>): void {
    const module = this.named(name);
    const all = new Set([...packages, ...exports.map(({ packageName }) => packageName)]);
    module.define({ location: `jrt:/${name}`, isOpen: false, packages: [...all] });
    for (const { packageName, to } of exports) {
      if (to.length === 0) module.addExports(packageName, 'all');
      for (const friend of to) module.addExports(packageName, this.named(friend));
    }
    for (const required of requires) {
      for (const other of this.require(required.name)) {
        module.addReads(other);
        if (required.isTransitive) implied.add(other);
      }
    }
  }

  private named(name: string): RuntimeModule {
    const { modules, bootLoader } = this.area;
    return modules.named(bootLoader, name) ?? modules.create(bootLoader, name);
  }
}
