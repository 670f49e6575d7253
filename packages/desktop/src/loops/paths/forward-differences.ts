// Turns a small monotonic curve into lines, by forward differencing in fixed point. The step is halved while the curve bends
// too much for it, and doubled again where it can be (Lien, Shantz and Pratt, 1987).
import { toInt } from '../boxes.ts';
import { type Curve, weighted } from './bezier.ts';

/** Coordinates have this many bits of fraction. */
export const FRACTION_BITS = 10;
export const UNIT = 1 << FRACTION_BITS;
/** The coefficients have this many. */
const PRECISION = 7;

export type LineSink = (x1: number, y1: number, x2: number, y2: number) => void;

/** One coordinate, and its first three differences. */
class Stepper {
  readonly start: number;
  readonly end: number;
  offset: number;
  first: number;
  second: number;
  third = 0;

  constructor(curve: Curve, axis: number, shift: number) {
    const coefficient = (bits: number, ...weights: number[]): number =>
      toInt(weighted(curve, axis, ...weights) * 2 ** (PRECISION + bits));
    this.start = toInt(curve[axis] * UNIT);
    this.end = toInt(curve[curve.length - 2 + axis] * UNIT);
    this.offset = (this.start & (UNIT - 1)) << shift;
    if (curve.length === 6) {
      const a = coefficient(0, 1, -2, 1);
      this.second = 2 * a;
      this.first = a + coefficient(2, -2, 2);
    } else {
      const [a, b] = [coefficient(0, -1, 3, -3, 1), coefficient(4, 3, -6, 3)];
      this.third = 6 * a;
      this.second = this.third + b;
      this.first = a + (b >> 1) + coefficient(6, -3, 3);
    }
  }

  /** Gives the next coordinate, which rounding must not carry past the end. */
  step(shift: number): number {
    this.offset = (this.offset + this.first) | 0;
    this.first = (this.first + this.second) | 0;
    this.second = (this.second + this.third) | 0;
    const value = (this.start & -UNIT) + (this.offset >> shift);
    return ((this.end - value) ^ (this.end - this.start)) < 0 ? this.end : value;
  }

  halveQuadratic(): void {
    this.first = (this.first << 1) - this.second / 2;
    this.offset <<= 2;
  }

  halveCubic(): void {
    this.second = (this.second << 1) - this.third;
    this.first = (this.first << 2) - (this.second >> 1);
    this.offset <<= 3;
  }

  doubleCubic(): void {
    this.first = (this.first >> 2) + (this.second >> 3);
    this.second = (this.second + this.third) >> 1;
    this.offset >>= 3;
  }
}

export function stepAlong(curve: Curve, emit: LineSink): void {
  const isCubic = curve.length === 8;
  // A cubic starts with 8 steps, and a quadratic with 4.
  const firstShift = PRECISION - FRACTION_BITS + (isCubic ? 9 : 4);
  const [xs, ys] = [new Stepper(curve, 0, firstShift), new Stepper(curve, 1, firstShift)];
  let [shift, count, x, y] = [firstShift, isCubic ? 8 : 4, xs.start, ys.start];
  const pixels = (many: number): number => many * 2 ** (shift + FRACTION_BITS);
  const bend = (): number => Math.max(Math.abs(xs.second), Math.abs(ys.second));
  const speed = (): number => Math.max(Math.abs(xs.first), Math.abs(ys.first));
  if (!isCubic) {
    for (let left = bend(), most = pixels(4); left > most; left >>= 2, count *= 2, shift += 2) {
      xs.halveQuadratic();
      ys.halveQuadratic();
    }
  }
  for (;;) {
    for (; isCubic && bend() > pixels(4); count *= 2, shift += 3) {
      xs.halveCubic();
      ys.halveCubic();
    }
    for (; isCubic && count % 2 === 0 && shift > firstShift && speed() <= pixels(0.5); count /= 2, shift -= 3) {
      xs.doubleCubic();
      ys.doubleCubic();
    }
    if (--count === 0) return emit(x, y, xs.end, ys.end);
    emit(x, y, (x = xs.step(shift)), (y = ys.step(shift)));
  }
}
