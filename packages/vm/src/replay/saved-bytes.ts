const PAGE = 2 ** 16;
const ZEROS = new Uint8Array(PAGE);

function isSame(a: Uint8Array, b: Uint8Array): boolean {
  let at = 0;
  if (a.byteOffset % 4 === 0) {
    const [x, y] = [a, b].map(({ buffer, byteOffset }) => new Int32Array(buffer, byteOffset, a.length >>> 2));
    for (let i = 0; i < x.length; i++) if (x[i] !== y[i]) return false;
    at = x.byteLength;
  }
  for (; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** A copy of some pages of a buffer. It shares those that are zero, or the same as in an earlier copy. */
export class SavedBytes {
  /** By offset. */
  readonly pages = new Map<number, Uint8Array>();
  private readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array, ranges: readonly { from: number; to: number }[], earlier: SavedBytes | undefined) {
    this.bytes = bytes;
    for (const { from, to } of ranges) {
      for (let at = from - (from % PAGE); at < to; at += PAGE) {
        if (this.pages.has(at)) continue;
        const page = bytes.subarray(at, at + PAGE);
        const known = earlier?.pages.get(at) ?? ZEROS;
        this.pages.set(at, isSame(page, known) ? known : page.slice());
      }
    }
  }

  restore(): void {
    for (const [at, saved] of this.pages) {
      const page = this.bytes.subarray(at, at + PAGE);
      // A page that has never been written to costs nothing, and should stay so.
      if (saved !== ZEROS) page.set(saved);
      else if (!isSame(page, ZEROS)) page.fill(0);
    }
  }
}
