// The DCT of Loeffler, Ligtenberg and Moschytz, in the fixed point of libjpeg, so that files are the same as HotSpot's.
import { ZIGZAG } from './format.ts';

const FRACTION_BITS = 13;
/** Rows keep this many bits more, for the columns to round away. */
const GUARD_BITS = 2;

const fixed = (value: number): number => Math.round(value * 2 ** FRACTION_BITS);
const cosine = (k: number): number => Math.SQRT2 * Math.cos((k * Math.PI) / 16);
const [C1, C2, C3, C5, C6, C7] = [1, 2, 3, 5, 6, 7].map(cosine);

const [EVEN, EVEN_2, EVEN_6] = [C6, C2 - C6, C2 + C6].map(fixed);
const [ODD, ODD_03, ODD_12, ODD_13, ODD_02] = [C3, C3 - C7, C1 + C3, C3 + C5, C3 - C5].map(fixed);
const [ODD_0, ODD_1] = [C1 + C3 - C5 - C7, C1 + C3 + C5 - C7].map(fixed);
const [ODD_2, ODD_3] = [C1 + C3 - C5 + C7, -C1 + C3 + C5 - C7].map(fixed);

const block = new Int32Array(64);

/** Transforms eight values of the block in place, and drops `shift` bits of the results. */
function transform(at: number, step: number, shift: number): void {
  const half = 1 << (shift - 1);
  const x0 = block[at];
  const x1 = block[at + step];
  const x2 = block[at + 2 * step];
  const x3 = block[at + 3 * step];
  const x4 = block[at + 4 * step];
  const x5 = block[at + 5 * step];
  const x6 = block[at + 6 * step];
  const x7 = block[at + 7 * step];

  const outer = x0 + x7 + x3 + x4;
  const inner = x1 + x6 + x2 + x5;
  const outerGap = x0 + x7 - x3 - x4;
  const innerGap = x1 + x6 - x2 - x5;
  const even = Math.imul(outerGap + innerGap, EVEN) + half;
  block[at] = (((outer + inner) << FRACTION_BITS) + half) >> shift;
  block[at + 4 * step] = (((outer - inner) << FRACTION_BITS) + half) >> shift;
  block[at + 2 * step] = (even + Math.imul(outerGap, EVEN_2)) >> shift;
  block[at + 6 * step] = (even - Math.imul(innerGap, EVEN_6)) >> shift;

  const d0 = x0 - x7;
  const d1 = x1 - x6;
  const d2 = x2 - x5;
  const d3 = x3 - x4;
  const odd = Math.imul(d0 + d1 + d2 + d3, ODD) + half;
  const p03 = Math.imul(d0 + d3, ODD_03);
  const p12 = Math.imul(d1 + d2, ODD_12);
  const p13 = odd - Math.imul(d1 + d3, ODD_13);
  const p02 = odd - Math.imul(d0 + d2, ODD_02);
  block[at + step] = (Math.imul(d0, ODD_0) - p03 + p02) >> shift;
  block[at + 3 * step] = (Math.imul(d1, ODD_1) - p12 + p13) >> shift;
  block[at + 5 * step] = (Math.imul(d2, ODD_2) - p12 + p02) >> shift;
  block[at + 7 * step] = (Math.imul(d3, ODD_3) - p03 + p13) >> shift;
}

/** Transforms the block of samples at `from`, and stores its quantized coefficients at `to`, in zigzag order. */
export function quantizeBlock(
  samples: Uint8Array,
  from: number,
  stride: number,
  table: Uint16Array,
  coefficients: Int16Array,
  to: number,
): void {
  for (let y = 0; y < 8; y++) {
    for (let x = 0; x < 8; x++) block[8 * y + x] = samples[from + y * stride + x] - 128;
    transform(8 * y, 1, FRACTION_BITS - GUARD_BITS);
  }
  for (let x = 0; x < 8; x++) transform(x, 8, FRACTION_BITS + GUARD_BITS);
  for (let k = 0; k < 64; k++) {
    // The transform leaves its results eight times too large.
    const divisor = table[ZIGZAG[k]] << 3;
    const value = block[ZIGZAG[k]];
    const rounded = Math.abs(value) + (divisor >> 1);
    if (rounded >= divisor) coefficients[to + k] = value < 0 ? -((rounded / divisor) | 0) : (rounded / divisor) | 0;
  }
}
