/** The offsets whose frames have changed. They come out in sweeps from low to high, as HotSpot visits them. */
export class WorkList {
  private readonly words: Int32Array;
  private size = 0;
  private position = 0;

  constructor(codeLength: number) {
    this.words = new Int32Array((codeLength >> 5) + 1);
  }

  add(bci: number): void {
    const bit = 1 << bci;
    if ((this.words[bci >> 5] & bit) === 0) this.size++;
    this.words[bci >> 5] |= bit;
  }

  /** Removes the next offset, or gives -1. */
  take(): number {
    if (this.size === 0) return -1;
    let index = this.position >> 5;
    let bits = this.words[index] & (-1 << this.position);
    while (bits === 0) {
      index = index + 1 === this.words.length ? 0 : index + 1;
      bits = this.words[index];
    }
    const lowest = bits & -bits;
    this.words[index] ^= lowest;
    this.size--;
    this.position = (index << 5) + 32 - Math.clz32(lowest);
    return this.position - 1;
  }
}
