import type { Outline, Pen } from '../outline.ts';

/** A pixel's side, in the 24.8 coordinates used here. */
const PIXEL = 256;

/**
 * How much of each pixel an outline covers, from 0 to 255, with the top row first. The outline lies within the
 * `width` by `height` pixels above and to the right of the origin.
 */
export function coverage(outline: Outline, width: number, height: number): Uint8Array {
  const cells = new Cells(width, height);
  outline.trace(cells);
  const pixels = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    const [from, to] = [y * cells.stride, (height - 1 - y) * width];
    for (let x = 0, area = 0; x < width; x++) {
      area += cells.changes[from + x];
      const level = area >> 9;
      pixels[to + x] = Math.min(level < 0 ? ~level : level, 255);
    }
  }
  return pixels;
}

/** Adds up the signed area to the right of each edge. Curves are cut into lines where FreeType cuts them. */
class Cells implements Pen {
  readonly stride: number;
  /** By how much twice the covered area of each pixel exceeds that of the pixel to its left. */
  readonly changes: Int32Array;
  #x = 0;
  #y = 0;

  constructor(width: number, height: number) {
    this.stride = width + 2;
    this.changes = new Int32Array(this.stride * (height + 1));
  }

  moveTo(x: number, y: number): void {
    this.#x = 4 * x;
    this.#y = 4 * y;
  }

  lineTo(x: number, y: number): void {
    this.#edge(4 * x, 4 * y);
  }

  quadTo(x1: number, y1: number, x2: number, y2: number): void {
    const [x0, y0] = [this.#x, this.#y];
    const [slopeX, slopeY] = [4 * x1 - x0, 4 * y1 - y0];
    const [bendX, bendY] = [4 * (x2 - x1) - slopeX, 4 * (y2 - y1) - slopeY];
    let pieces = 1;
    for (let bend = Math.max(Math.abs(bendX), Math.abs(bendY)); bend > PIXEL / 4; bend >>= 2) pieces *= 2;
    for (let i = 1; i <= pieces; i++) {
      const t = i / pieces;
      this.#edge(Math.floor(x0 + t * (2 * slopeX + t * bendX)), Math.floor(y0 + t * (2 * slopeY + t * bendY)));
    }
  }

  cubicTo(x1: number, y1: number, x2: number, y2: number, x3: number, y3: number): void {
    this.#cubic([this.#x, 4 * x1, 4 * x2, 4 * x3], [this.#y, 4 * y1, 4 * y2, 4 * y3]);
  }

  #cubic(xs: number[], ys: number[]): void {
    const isFlat = ([a, b, c, d]: number[]): boolean =>
      Math.abs(2 * a - 3 * b + d) <= PIXEL / 2 && Math.abs(a - 3 * c + 2 * d) <= PIXEL / 2;
    if (isFlat(xs) && isFlat(ys)) return this.#edge(xs[3], ys[3]);
    const [x, y] = [halves(xs), halves(ys)];
    this.#cubic(x[0], y[0]);
    this.#cubic(x[1], y[1]);
  }

  /** Follows a line through the pixels that it crosses. */
  #edge(toX: number, toY: number): void {
    const [fromX, fromY] = [this.#x, this.#y];
    const [dx, dy] = [toX - fromX, toY - fromY];
    this.#x = toX;
    this.#y = toY;
    if (dy === 0) return;
    let [column, row, x, y] = [fromX >> 8, fromY >> 8, fromX & 255, fromY & 255];
    const [exitX, exitY] = [dx > 0 ? PIXEL : 0, dy > 0 ? PIXEL : 0];
    while (column !== toX >> 8 || row !== toY >> 8) {
      const [left, bottom] = [column * PIXEL - fromX, row * PIXEL - fromY];
      const lead = Math.abs((bottom + exitY) * dx) - Math.abs((left + exitX) * dy);
      const reachesSideFirst = lead > 0 || (lead === 0 && (dx > 0 || dy < 0));
      if (row === toY >> 8 || (column !== toX >> 8 && reachesSideFirst)) {
        const crossing = quotient((left + exitX) * dy - bottom * dx, dx);
        this.#add(column, row, x + exitX, crossing - y);
        [x, y] = [PIXEL - exitX, crossing];
        column += Math.sign(dx);
      } else {
        const crossing = dx === 0 ? x : quotient((bottom + exitY) * dx - left * dy, dy);
        this.#add(column, row, x + crossing, exitY - y);
        [x, y] = [crossing, PIXEL - exitY];
        row += Math.sign(dy);
      }
    }
    this.#add(column, row, x + (toX & 255), (toY & 255) - y);
  }

  #add(column: number, row: number, twiceX: number, rise: number): void {
    const at = row * this.stride + column;
    this.changes[at] += rise * (2 * PIXEL - twiceX);
    this.changes[at + 1] += rise * twiceX;
  }
}

/** Divides by way of a 32-bit reciprocal, whose rounding shows in HotSpot's pixels. */
function quotient(dividend: number, divisor: number): number {
  return Math.floor((Math.abs(dividend) * Math.floor(0xffffffff / Math.abs(divisor))) / 2 ** 32);
}

/** Cuts one coordinate of a quadratic or cubic curve in the middle, in whole numbers. */
export function halves([a, b, c, d]: readonly number[]): [number[], number[]] {
  const [ab, abc] = [(a + b) >> 1, (a + 2 * b + c) >> 2];
  if (d === undefined)
    return [
      [a, ab, abc],
      [abc, (b + c) >> 1, c],
    ];
  const middle = (a + 3 * (b + c) + d) >> 3;
  return [
    [a, ab, abc, middle],
    [middle, (b + 2 * c + d) >> 2, (c + d) >> 1, d],
  ];
}
