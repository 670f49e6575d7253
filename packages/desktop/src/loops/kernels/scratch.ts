// The memory through which a VM's kernels get their settings, their tables and their rows of work.
import { langError } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';

/** Offsets of what a kernel is told besides its arguments. Each is an `i32`, unless it says otherwise. */
export const Setting = {
  /** ARGB, and the same as the destination stores it. */
  color: 0,
  pixel: 4,
  extraAlpha: 8,
  xorPixel: 12,
  /** The bits that XOR mode leaves alone. */
  keptBits: 16,
  sourcePalette: 20,
  palette: 24,
  inversePalette: 28,
  /** A scaled source: where it starts and how it steps, with `shift` bits of fraction, and how far it may be read. */
  startX: 32,
  startY: 36,
  stepX: 40,
  stepY: 44,
  shift: 48,
  minX: 52,
  minY: 56,
  maxX: 60,
  maxY: 64,
  /** Whether the first third of a pixel of an LCD is red. */
  isRedFirst: 68,
  /** A transformed source: six `i64`s with 32 bits of fraction. x and y at the origin, per column and per row. */
  transform: 72,
} as const;

/** How many pixels {@link Table.row} holds. */
export const ROW_PIXELS = 2048;

export const Table = {
  /** For each alpha, 255 divided by it, with 24 bits of fraction. */
  reciprocals: 128,
  /** The errors of an ordered dither: 8 by 8 signed bytes, for red, green and blue in turn. */
  dither: 1152,
  /** 256 bytes from linear light to the screen's values, and 256 back. */
  gamma: 1344,
  /** The weight of a sample, as an `i32` out of 256, by its distance in 256ths. */
  cubic: 1856,
  row: 3920,
} as const;

const SIZE = Table.row + 4 * ROW_PIXELS;

/** Bayer's matrix, over the distance between two neighbours of a cube of 256 colours. */
function ditherError(x: number, y: number): number {
  let rank = 0;
  for (let bit = 0; bit < 3; bit++) rank = 4 * rank + [0, 2, 3, 1][((x >> bit) & 1) + 2 * ((y >> bit) & 1)];
  return Math.floor((rank * 40) / 64) - 20;
}

/** Keys' kernel with a = -0.5. The far weights take up the rounding, so that each four add up to one. */
function cubicWeights(): number[] {
  const weights = Array.from({ length: 384 }, (_, i) => {
    const x = i / 256;
    return Math.trunc(256 * (x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2));
  });
  weights.push(128 - weights[128]);
  for (let i = 385; i <= 512; i++) weights.push(256 - weights[512 - i] - weights[i - 256] - weights[768 - i]);
  return weights;
}

export function newScratch({ area, memory }: Runtime): number {
  const scratch = area.native.allocateZeroed(SIZE);
  if (scratch === 0) throw langError('OutOfMemoryError', 'no memory for the tables of Java 2D');
  for (let alpha = 1; alpha < 256; alpha++) {
    memory.u32[((scratch + Table.reciprocals) >>> 2) + alpha] = (255 * 2 ** 24 + (alpha >> 1)) / alpha;
  }
  for (let i = 0; i < 64; i++) {
    const [x, y] = [i & 7, i >> 3];
    // Each colour sees the matrix from another side.
    [ditherError(x, y), ditherError(7 - x, y), ditherError(x, 7 - y)].forEach(
      (error, color) => (memory.i8[scratch + Table.dither + 64 * color + i] = error),
    );
  }
  memory.i32.set(cubicWeights(), (scratch + Table.cubic) >>> 2);
  return scratch;
}
