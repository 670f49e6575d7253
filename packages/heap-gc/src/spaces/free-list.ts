import type { Range } from '../memory.ts';

/** Free ranges, in bins by the logarithm of their size. It keeps nothing in the ranges themselves. */
export class FreeList {
  bytes = 0;
  private readonly bins: number[][] = Array.from({ length: 32 }, () => []);

  get ranges(): Range[] {
    const ranges = [];
    for (const bin of this.bins)
      for (let at = 0; at < bin.length; at += 2) ranges.push({ from: bin[at], to: bin[at + 1] });
    return ranges;
  }

  add(from: number, to: number): void {
    this.bins[31 - Math.clz32(to - from)].push(from, to);
    this.bytes += to - from;
  }

  /** Removes a range of at least `size` bytes, from the smallest bin that has one at hand. */
  take(size: number): Range | undefined {
    for (let index = 31 - Math.clz32(size); index < this.bins.length; index++) {
      const bin = this.bins[index];
      // Only the first bin can hold ranges that are too small; searching all of it would take quadratic time.
      for (let at = bin.length - 2, tries = 8; at >= 0 && tries > 0; at -= 2, tries--) {
        if (bin[at + 1] - bin[at] < size) continue;
        const [from, to] = bin.splice(at, 2);
        this.bytes -= to - from;
        return { from, to };
      }
    }
    return undefined;
  }

  clear(): void {
    for (const bin of this.bins) bin.length = 0;
    this.bytes = 0;
  }
}
