export interface Assertions {
  user: boolean;
  system: boolean;
  /** In command-line order, so the last match wins. Names have dots; the unnamed package is the empty name. */
  directives: { name: string; isPackage: boolean; enabled: boolean }[];
}

/** A `-XX` flag as HotSpot lists it. */
export interface FlagDeclaration {
  /** Its name in C++, such as `bool`, `size_t` or `ccstr`. */
  readonly type: string;
  readonly kind: 'product' | 'diagnostic' | 'experimental';
  /** Its default, unless that is off, zero or empty. */
  readonly initial?: string;
}

/** The most WebAssembly that the JIT may have in use. The default is HotSpot's. */
export function codeCacheLimit(flags: ReadonlyMap<string, string>): number {
  return Number(flags.get('ReservedCodeCacheSize')) || 240 * 2 ** 20;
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
  /** Of those that are not from the command line. */
  abstract readonly flagOrigins?: ReadonlyMap<string, 'ENVIRON_VAR' | 'CONFIG_FILE'>;
  abstract readonly declareFlags?: () => ReadonlyMap<string, FlagDeclaration>;
}
