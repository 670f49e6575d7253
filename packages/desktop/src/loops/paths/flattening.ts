// Turns a `Path2D.Float` into lines in fixed point, of which pixels' centres are the whole numbers.
import { type Box, toInt } from '../boxes.ts';
import { type Curve, greatest, halves, least, splitAt, turningPoints } from './bezier.ts';
import { stepAlong, UNIT } from './forward-differences.ts';

const { fround } = Math;

/** The types of a `PathIterator`'s segments. */
export const Segment = { move: 0, line: 1, quadratic: 2, cubic: 3, close: 4 } as const;
export const COORDINATES_OF_SEGMENT: readonly number[] = [2, 2, 4, 6, 0];

/** A point further out is skipped: a quarter of the largest `float`. */
const FURTHEST = 3.4028234663852886e38 / 4;
/** Fixed point reaches this far. */
const LARGEST_BOUND = 2 ** 20;

export const Cut = { none: 0, low: 1, high: 2, all: 3 } as const;

/**
 * Moves one end of a line, [x1, y1, x2, y2], along it and into a range. `at` is the index of the coordinate that is tested.
 * `round` gives the precision. A line that lies wholly outside is left as it is.
 */
export function cutEnd(line: number[], at: number, min: number, max: number, round: (value: number) => number): number {
  const [own, far] = [line[at], line[at ^ 2]];
  if (!(own < min || own > max)) return Cut.none;
  if (own < min ? far < min : far > max) return Cut.all;
  const bound = own < min ? min : max;
  line[at ^ 1] = round(line[at ^ 1] + ((bound - own) * round(line[at ^ 3] - line[at ^ 1])) / round(far - own));
  line[at] = round(bound);
  return own < min ? Cut.low : Cut.high;
}

/** What becomes of the lines. */
export abstract class Flattener {
  /** What can touch a pixel of the box: left, top, right and bottom. */
  protected readonly bounds: readonly number[];
  protected abstract readonly isFilling: boolean;

  constructor({ left, top, right, bottom }: Box) {
    const [minX, minY, maxX, maxY] = [left, top, right, bottom].map((value) => Math.min(value, LARGEST_BOUND) - 0.5);
    this.bounds = [minX, minY, fround(maxX - 1 / UNIT), fround(maxY - 1 / UNIT)];
  }

  /** Yields after each segment. The offset is added to every point. */
  *flatten(
    types: Uint8Array,
    coordinates: Float32Array,
    offsetX: number,
    offsetY: number,
  ): Generator<void, void, void> {
    let start: Curve | undefined;
    let current: Curve = [];
    const close = (isDrawn: boolean): void => {
      if (!start) return;
      if (isDrawn && (current[0] !== start[0] || current[1] !== start[1])) this.line([...current, ...start]);
      current = start;
      this.endSubpath();
    };
    const isNear = (value: number): boolean => Math.abs(value) < FURTHEST;
    let at = 0;
    for (const type of types) {
      const points: Curve = [];
      for (let i = 0; i < COORDINATES_OF_SEGMENT[type]; i++)
        points.push(fround(coordinates[at++] + (i % 2 ? offsetY : offsetX)));
      const end = points.slice(-2);
      if (type === Segment.close) {
        close(true);
      } else if (type === Segment.move || !start) {
        close(this.isFilling);
        start = end.every(isNear) ? (current = end) : undefined;
      } else if (end.every(isNear)) {
        if (type === Segment.line || !points.every(isNear)) this.line([...current, ...end]);
        else this.curve([...current, ...points]);
        current = end;
      }
      yield;
    }
    close(this.isFilling);
  }

  /** Takes a line in single precision, which may lie anywhere. */
  protected abstract line(line: number[]): void;
  /** Takes a piece of a curve, in fixed point. If that is near the bounds, it may cross them. */
  protected abstract piece(x1: number, y1: number, x2: number, y2: number, isNearBounds: boolean): void;
  protected abstract endSubpath(): void;

  protected fixed(value: number): number {
    return toInt(value * UNIT);
  }

  private curve(curve: Curve): void {
    let done = 0;
    for (const t of turningPoints(curve)) {
      if (t <= done) continue;
      const parts = splitAt(curve, fround((t - done) / (1 - done)));
      this.monotonic(parts[0]);
      [curve, done] = [parts[1], t];
    }
    this.monotonic(curve);
  }

  private monotonic(curve: Curve): void {
    const [minX, minY, maxX, maxY] = this.bounds;
    const [left, top, right, bottom] = [least(curve, 0), least(curve, 1), greatest(curve, 0), greatest(curve, 1)];
    if (left > maxX || top > maxY || bottom < minY) return;
    if (right < minX) {
      if (!this.isFilling) return;
      // It still counts for the winding of what lies to its right.
      curve = curve.map((value, i) => (i % 2 === 0 ? minX : value));
    }
    const isCubic = curve.length === 8;
    // The differences of a larger one would overflow.
    if (Math.max(fround(right - left), fround(bottom - top)) > (isCubic ? 256 : 1024)) {
      for (const half of halves(curve)) this.monotonic(half);
    } else {
      const margin = Math.min(left - minX, top - minY, maxX - right, maxY - bottom);
      stepAlong(curve, (x1, y1, x2, y2) => this.piece(x1, y1, x2, y2, isCubic ? margin < 0 : margin <= 0));
    }
  }
}
