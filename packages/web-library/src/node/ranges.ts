/** From a position up to, but not including, another. */
export type Range = readonly [start: number, end: number];

/** Hands out each byte of a file once. */
export class Claims {
  private readonly isTaken: Uint8Array;

  constructor(size: number) {
    this.isTaken = new Uint8Array(size);
  }

  /** The parts of `ranges` that no earlier range had, in their order. */
  take(ranges: readonly Range[]): Range[] {
    const taken: Range[] = [];
    for (const [start, end] of ranges) {
      const marks = this.isTaken.subarray(start, end);
      for (let from = marks.indexOf(0); from >= 0; from = marks.indexOf(0, from)) {
        const next = marks.indexOf(1, from);
        const to = next < 0 ? marks.length : next;
        marks.fill(1, from, to);
        taken.push([start + from, start + to]);
      }
    }
    return taken;
  }
}

/** The same bytes by position, with neighbours joined. No two ranges may overlap. */
export function joined(ranges: readonly Range[]): Range[] {
  const result: [number, number][] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last?.[1] === start) last[1] = end;
    else result.push([start, end]);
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
