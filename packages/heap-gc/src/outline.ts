import type { Range } from './memory.ts';

/** What a range holds, in a generational collector. */
export type Generation = 'eden' | 'survivor' | 'old' | 'humongous';

/** A range that is not free, whether or not its objects are alive. */
export interface TakenRange extends Range {
  readonly generation?: Generation;
}

/** How a space is filled at present, for a map of the heap. Its own range is what the heap's present size lets it use. */
export interface SpaceOutline extends Range {
  readonly name: string;
  readonly taken: readonly TakenRange[];
}

/** The parts of `whole` that are left between the `holes`. */
export function without(whole: TakenRange, holes: readonly Range[]): TakenRange[] {
  const parts = [];
  let { from } = whole;
  for (const hole of holes.toSorted((a, b) => a.from - b.from)) {
    parts.push({ ...whole, from, to: hole.from });
    from = hole.to;
  }
  return [...parts, { ...whole, from }];
}
