// Huffman codes, and the bits that they are written to.
import { type HuffmanTable, JpegError } from './format.ts';

const LONGEST_CODE = 16;
/** A symbol that nothing uses takes the code of all ones, which T.81 forbids. */
const RESERVED = 256;

/** Annex C: for each symbol, its code above five bits of its length. */
export function codesOf({ counts, symbols }: HuffmanTable, largestSymbol: number): Int32Array {
  const codes = new Int32Array(256);
  for (let length = 1, code = 0, next = 0; length <= LONGEST_CODE; length++, code *= 2) {
    for (let left = counts[length - 1]; left > 0; left--) {
      const symbol = symbols[next++];
      if (code + 1 >= 2 ** length || !(symbol <= largestSymbol) || codes[symbol] !== 0) {
        throw new JpegError('Bogus Huffman table definition');
      }
      codes[symbol] = (code++ << 5) | length;
    }
  }
  return codes;
}

/** Annex K.2: the best table for symbols that occur so often. */
export function optimalTable(frequencies: Int32Array): HuffmanTable {
  const lengths = new Uint8Array(RESERVED + 1);
  const trees = [...frequencies, 1].flatMap((weight, root) => (weight > 0 ? [{ weight, root, leaves: [root] }] : []));
  while (trees.length > 1) {
    trees.sort((a, b) => b.weight - a.weight || a.root - b.root);
    const [other, lightest] = trees.splice(-2);
    const leaves = [...lightest.leaves, ...other.leaves];
    for (const leaf of leaves) lengths[leaf]++;
    trees.push({ weight: lightest.weight + other.weight, root: lightest.root, leaves });
  }
  const counts = new Array<number>(RESERVED + 1).fill(0);
  for (const length of lengths) if (length > 0) counts[length]++;
  for (let length = RESERVED; length > LONGEST_CODE; length--) {
    while (counts[length] > 0) {
      const shorter = counts.findLastIndex((count, at) => count > 0 && at < length - 1);
      counts[length] -= 2;
      counts[length - 1]++;
      counts[shorter + 1] += 2;
      counts[shorter]--;
    }
  }
  counts[counts.findLastIndex((count) => count > 0)]--;
  const used = [...frequencies.keys()].filter((symbol) => lengths[symbol] > 0);
  return { counts: counts.slice(1, LONGEST_CODE + 1), symbols: used.sort((a, b) => lengths[a] - lengths[b]) };
}

export class Output {
  length = 0;
  private buffer = new Uint8Array(4096);
  private pending = 0;
  private pendingBits = 0;

  /** Up to 16 bits of coded data. */
  bits(value: number, count: number): void {
    this.pending = (this.pending << count) | (value & ((1 << count) - 1));
    for (this.pendingBits += count; this.pendingBits >= 8;) {
      const byte = (this.pending >> (this.pendingBits -= 8)) & 0xff;
      this.byte(byte);
      if (byte === 0xff) this.byte(0);
    }
  }

  /** Ends the coded data before it. */
  segment(bytes: readonly number[]): void {
    this.bits(0xff, -this.pendingBits & 7);
    for (const byte of bytes) this.byte(byte);
  }

  /** What has been written since the last call, valid until more is. */
  take(): Uint8Array {
    const bytes = this.buffer.subarray(0, this.length);
    this.length = 0;
    return bytes;
  }

  private byte(byte: number): void {
    if (this.length === this.buffer.length) {
      const larger = new Uint8Array(2 * this.length);
      larger.set(this.buffer);
      this.buffer = larger;
    }
    this.buffer[this.length++] = byte;
  }
}
