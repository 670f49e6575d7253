import type { JavaClass, LoaderData, Method } from '@tazza/loader';

/** What one piece of compiled code takes for granted. */
export class Assumptions {
  /** No subclass of `type` overrides `method`. Defining one must invalidate the code. */
  readonly notOverridden: { type: JavaClass; method: Method }[] = [];
  /** The loaders, among those that can be unloaded, whose records the code names. */
  readonly loaders = new Set<LoaderData>();
  /** The records of the classes whose methods it inlines or calls directly. Redefining one must invalidate the code. */
  readonly calledClasses = new Set<number>();
  /** Under a debugger, the methods that the code may have inlined. */
  readonly callees = new Set<Method>();
  /** Words of profiles that the code's guards rest on: the index of each, then the value that it had. */
  private readonly words: number[] = [];

  noteClass({ data }: JavaClass): void {
    if (!data.isPermanent) this.loaders.add(data);
  }

  noteWord(u32: Uint32Array, index: number): void {
    this.words.push(index, u32[index]);
  }

  /** Whether the interpreter has since seen something that the code does not handle. */
  areOutdated(u32: Uint32Array): boolean {
    const { words } = this;
    for (let at = 0; at < words.length; at += 2) if (u32[words[at]] !== words[at + 1]) return true;
    return false;
  }
}
