import { declarationsOf, type Declaration, type LibraryClass } from '@tazza/runtime';
import type { Helper, Intrinsic } from '@tazza/semantics';

const intrinsicIn = ({ entry }: Declaration): Intrinsic => entry.intrinsic as Intrinsic;
const nameOf = ({ className, name, descriptor }: Declaration): string => `${className}.${name}${descriptor}`;

/** The intrinsics that some classes declare, numbered as prepared code and the generated module name them. */
export class Intrinsics {
  /** Those that have code for the interpreter. */
  readonly numbered: readonly Declaration[];
  /** Of all, a compiler's own included. */
  readonly helpers: readonly Helper[];
  private numbers: Map<string, number> | undefined;

  constructor(classes: readonly LibraryClass[]) {
    const all = declarationsOf(classes, 'intrinsics');
    this.numbered = all.filter((declaration) => intrinsicIn(declaration).emit);
    this.helpers = [...new Set(all.flatMap((declaration) => intrinsicIn(declaration).helpers ?? []))];
  }

  /** Tells apart the sets that one build may have: FNV-1a of their names, in order. */
  get key(): number {
    const names = [...this.numbered.map(nameOf), ...this.helpers.map(({ name }) => name)].join();
    let hash = 0x811c9dc5;
    for (let i = 0; i < names.length; i++) hash = Math.imul(hash ^ names.charCodeAt(i), 0x01000193);
    return hash >>> 0;
  }

  /** By `Method.key`. Of two for one method, the first wins. */
  numberOf(key: string): number | undefined {
    this.numbers ??= new Map(
      this.numbered.map((declaration, number) => [nameOf(declaration), number] as const).reverse(),
    );
    return this.numbers.get(key);
  }
}
