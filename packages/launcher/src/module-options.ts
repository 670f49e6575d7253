// The class library takes its module options as system properties (jdk.internal.module.ModuleBootstrap).
import { badVmOption, cannotInitialize } from './usage-error.ts';

/** Each option's property. One that ends in a dot may be repeated, and is numbered from zero. */
const PROPERTIES = new Map([
  ['--module-path', 'jdk.module.path'],
  ['--upgrade-module-path', 'jdk.module.upgrade.path'],
  ['--limit-modules', 'jdk.module.limitmods'],
  ['--add-modules', 'jdk.module.addmods.'],
  ['--add-exports', 'jdk.module.addexports.'],
  ['--add-opens', 'jdk.module.addopens.'],
  ['--add-reads', 'jdk.module.addreads.'],
  ['--patch-module', 'jdk.module.patch.'],
  ['--enable-native-access', 'jdk.module.enable.native.access.'],
  ['--illegal-native-access', 'jdk.module.illegal.native.access'],
  ['--sun-misc-unsafe-memory-access', 'sun.misc.unsafe.memory.access'],
]);

export const MODULE_OPTION_NAMES: readonly string[] = [...PROPERTIES.keys()];

/** Whether `-D` may not set a property, since only an option may. */
export function isReservedProperty(name: string): boolean {
  if (!name.startsWith('jdk.module.')) return false;
  return [...PROPERTIES.values()].some((property) => `${name}.`.startsWith(property.replace(/\.?$/, '.')));
}

export class ModuleOptions {
  readonly #properties: Map<string, string>;
  readonly #counts = new Map<string, number>();
  #patchesBase = false;

  constructor(properties: Map<string, string>) {
    this.#properties = properties;
  }

  /** Returns whether it was a module option. */
  read(option: string): boolean {
    const equals = option.indexOf('=');
    const name = option.slice(0, Math.max(0, equals));
    let property = PROPERTIES.get(name);
    if (property === undefined) return false;
    const value = option.slice(equals + 1);
    if (name === '--patch-module') this.#checkPatch(value);
    if (name === '--sun-misc-unsafe-memory-access' && !/^(allow|warn|debug|deny)$/.test(value)) {
      throw badVmOption(`Value specified to ${name} not recognized: '${value}'`);
    }
    if (property.endsWith('.')) {
      const count = this.#counts.get(property) ?? 0;
      this.#counts.set(property, count + 1);
      property += count;
    }
    this.#properties.set(property, value);
    return true;
  }

  /** The class library checks other modules, but java.base is patched before it runs. */
  #checkPatch(value: string): void {
    if (!value.includes('=')) throw badVmOption("Missing '=' in --patch-module specification");
    if (!value.startsWith('java.base=')) return;
    if (this.#patchesBase) throw cannotInitialize('Cannot specify java.base more than once to --patch-module');
    this.#patchesBase = true;
  }
}
