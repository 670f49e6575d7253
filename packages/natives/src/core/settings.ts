export interface Assertions {
  user: boolean;
  system: boolean;
  /** In command-line order, so the last match wins. Names have dots; the unnamed package is the empty name. */
  directives: { name: string; isPackage: boolean; enabled: boolean }[];
}

/** The options that natives act on. Give them to a VM with `vm.provide`. */
export abstract class Settings {
  abstract readonly vmArguments: readonly string[];
  abstract readonly assertions: Assertions;
  abstract readonly processors: number;
  /** The system properties that the VM was started with. */
  abstract readonly properties: ReadonlyMap<string, string>;
  /** Every `-XX` flag by name. The management beans change some. */
  abstract readonly flags: Map<string, string>;
}
