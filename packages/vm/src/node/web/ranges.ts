/** From a position up to, but not including, another. */
export type Range = readonly [start: number, end: number];

/** The bytes that are in some of `ranges` and in none of `taken`, as ranges in order that do not touch. */
export function subtract(ranges: readonly Range[], taken: readonly Range[]): Range[] {
  const edgesOf = (list: readonly Range[], kind: number): number[][] =>
    list.flatMap(([start, end]) => [
      [start, kind, 1],
      [end, kind, -1],
    ]);
  const edges = [...edgesOf(ranges, 0), ...edgesOf(taken, 1)].sort((a, b) => a[0] - b[0]);
  const depths = [0, 0];
  const result: [number, number][] = [];
  let previous = 0;
  for (const [at, kind, change] of edges) {
    if (at > previous && depths[0] > 0 && depths[1] === 0) {
      const last = result.at(-1);
      if (last?.[1] === previous) last[1] = at;
      else result.push([previous, at]);
    }
    depths[kind] += change;
    previous = at;
  }
  return result;
}

/** Deals ranges, cut where need be, into lists of `size` bytes. The last may have fewer. */
export function deal(ranges: readonly Range[], size: number): Range[][] {
  const lists: Range[][] = [];
  let room = 0;
  for (const [start, end] of ranges) {
    for (let at = start; at < end;) {
      if (room === 0) lists.push([]);
      room ||= size;
      const length = Math.min(room, end - at);
      lists[lists.length - 1].push([at, at + length]);
      at += length;
      room -= length;
    }
  }
  return lists;
}
