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
  /** Every `-XX` flag by name. */
  abstract readonly flags: ReadonlyMap<string, string>;
}
