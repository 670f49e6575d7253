import { type Declaration, declarationsOf, type LibraryClass } from '@tazza/runtime';
import type { Helper, Intrinsic } from '@tazza/semantics';

type Place = Pick<Declaration, 'source' | 'key'>;

/**
 * The intrinsics that some classes declare, numbered as prepared code and the generated module name them. Every start
 * makes one of these, so it parses no key.
 */
export class Intrinsics {
  /** Of all, a compiler's own included. */
  readonly helpers: readonly Helper[];
  /** Those that have code for the interpreter. */
  private readonly numbered: Place[] = [];

  constructor(classes: readonly LibraryClass[]) {
    const helpers = new Set<Helper>();
    for (const source of classes) {
      const { methods } = source;
      for (const key in methods) {
        const intrinsic = methods[key]?.intrinsic as Intrinsic | undefined;
        if (intrinsic?.emit) this.numbered.push({ source, key });
        intrinsic?.helpers?.forEach((helper) => helpers.add(helper));
      }
    }
    this.helpers = [...helpers];
  }

  /** By number, one of the methods that have it. The others have the same descriptor. */
  get declarations(): Declaration[] {
    return this.numbered.map(
      ({ source: { names, methods }, key }) => declarationsOf([{ names, methods: { [key]: methods[key] } }])[0],
    );
  }

  /** Undefined if it has no code for the interpreter. */
  numberOf({ source, key, entry }: Declaration): number | undefined {
    if (!(entry.intrinsic as Intrinsic | undefined)?.emit) return undefined;
    return this.numbered.findIndex((place) => place.source === source && place.key === key);
  }
}
