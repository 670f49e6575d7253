import { FontError } from './font-error.ts';
import { mulFix } from './fixed.ts';

export const QUADRATIC = 0;
export const ON_CURVE = 1;
export const CUBIC = 2;

const MAX_POINTS = 0xffff;

/** A 16.16 matrix: x' = xx·x + xy·y and y' = yx·x + yy·y. */
export interface Matrix {
  xx: number;
  xy: number;
  yx: number;
  yy: number;
}

export interface Box {
  xMin: number;
  yMin: number;
  xMax: number;
  yMax: number;
}

/** Takes the segments of closed contours. */
export interface Pen {
  moveTo(x: number, y: number): void;
  lineTo(x: number, y: number): void;
  quadTo(x1: number, y1: number, x: number, y: number): void;
  cubicTo(x1: number, y1: number, x2: number, y2: number, x: number, y: number): void;
}

/** A glyph's contours, with y upward. Between two quadratic control points lies an implied point of the curve. */
export class Outline {
  x: number[] = [];
  y: number[] = [];
  kinds: number[] = [];
  /** The last point of each contour. */
  ends: number[] = [];
  /** How to draw what is too thin to cover a pixel's centre: an operand of TrueType's SCANTYPE. */
  scanType = 1;

  add(x: number, y: number, kind: number): void {
    if (this.x.length >= MAX_POINTS) throw new FontError('A glyph has too many points');
    this.x.push(x);
    this.y.push(y);
    this.kinds.push(kind);
  }

  /** Ends the contour of the points added since the last one, and leaves out a last point that repeats its first. */
  close(): void {
    const { x, y, kinds, ends } = this;
    const first = (ends.at(-1) ?? -1) + 1;
    let last = x.length - 1;
    if (last >= first && x[last] === x[first] && y[last] === y[first] && kinds[last] === ON_CURVE) last--;
    if (last > first) ends.push(last);
    else last = first - 1;
    x.length = y.length = kinds.length = last + 1;
  }

  append(other: Outline): void {
    const base = this.x.length;
    other.x.forEach((x, i) => this.add(x, other.y[i], other.kinds[i]));
    for (const end of other.ends) this.ends.push(base + end);
  }

  translated(dx: number, dy: number): Outline {
    return this.#with(
      this.x.map((x) => x + dx),
      this.y.map((y) => y + dy),
    );
  }

  transformed({ xx, xy, yx, yy }: Matrix): Outline {
    return this.#with(
      this.x.map((x, i) => mulFix(x, xx) + mulFix(this.y[i], xy)),
      this.x.map((x, i) => mulFix(x, yx) + mulFix(this.y[i], yy)),
    );
  }

  scaled(scale: number): Outline {
    return this.transformed({ xx: scale, xy: 0, yx: 0, yy: scale });
  }

  /** The box of all points, control points too. */
  controlBox(): Box {
    const box = this.#firstPoint();
    this.x.forEach((x, i) => include(box, x, this.y[i]));
    return box;
  }

  /** The box of the curves themselves. */
  bounds(): Box {
    const box = { xMin: Infinity, yMin: Infinity, xMax: -Infinity, yMax: -Infinity };
    let [x0, y0] = [0, 0];
    const lineTo = (x: number, y: number): void => include(box, (x0 = x), (y0 = y));
    const cubicTo: Pen['cubicTo'] = (x1, y1, x2, y2, x, y) => {
      for (const extreme of extremes(x0, x1, x2, x)) include(box, extreme, y);
      for (const extreme of extremes(y0, y1, y2, y)) include(box, x, extreme);
      lineTo(x, y);
    };
    const third = (end: number, control: number): number => (end + 2 * control) / 3;
    this.trace({
      moveTo: lineTo,
      lineTo,
      cubicTo,
      quadTo: (x1, y1, x, y) => cubicTo(third(x0, x1), third(y0, y1), third(x, x1), third(y, y1), x, y),
    });
    return box.xMin === Infinity ? this.#firstPoint() : box;
  }

  /** Draws each contour, back to its start. */
  trace(pen: Pen): void {
    const { x, y, kinds } = this;
    const middle = (values: number[], a: number, b: number): number => Math.trunc((values[a] + values[b]) / 2);
    let first = 0;
    for (const end of this.ends) {
      let [i, last, startX, startY] = [first, end, x[first], y[first]];
      if (kinds[first] === ON_CURVE) i++;
      else if (kinds[end] === ON_CURVE) [startX, startY, last] = [x[end], y[end], end - 1];
      else [startX, startY] = [middle(x, first, end), middle(y, first, end)];
      pen.moveTo(startX, startY);
      let isClosed = false;
      for (; i <= last; i++) {
        if (kinds[i] === ON_CURVE) {
          pen.lineTo(x[i], y[i]);
        } else if (kinds[i] === CUBIC) {
          isClosed = i + 2 > last;
          pen.cubicTo(x[i], y[i], x[i + 1], y[i + 1], isClosed ? startX : x[i + 2], isClosed ? startY : y[i + 2]);
          i += 2;
        } else if (i === last) {
          isClosed = true;
          pen.quadTo(x[i], y[i], startX, startY);
        } else if (kinds[i + 1] === ON_CURVE) {
          pen.quadTo(x[i], y[i], x[i + 1], y[i + 1]);
          i++;
        } else {
          pen.quadTo(x[i], y[i], middle(x, i, i + 1), middle(y, i, i + 1));
        }
      }
      if (!isClosed) pen.lineTo(startX, startY);
      first = end + 1;
    }
  }

  #firstPoint(): Box {
    const [x, y] = [this.x[0] ?? 0, this.y[0] ?? 0];
    return { xMin: x, yMin: y, xMax: x, yMax: y };
  }

  #with(x: number[], y: number[]): Outline {
    const { kinds, ends, scanType } = this;
    return Object.assign(new Outline(), { x, y, kinds, ends, scanType });
  }
}

/** A pen that adds to an outline, in whole units. Close the outline after the last segment. */
export function penOf(outline: Outline): Pen {
  const add = (x: number, y: number, kind: number): void => outline.add(Math.floor(x), Math.floor(y), kind);
  return {
    moveTo(x, y) {
      outline.close();
      add(x, y, ON_CURVE);
    },
    lineTo: (x, y) => add(x, y, ON_CURVE),
    quadTo(x1, y1, x, y) {
      add(x1, y1, QUADRATIC);
      add(x, y, ON_CURVE);
    },
    cubicTo(x1, y1, x2, y2, x, y) {
      add(x1, y1, CUBIC);
      add(x2, y2, CUBIC);
      add(x, y, ON_CURVE);
    },
  };
}

function include(box: Box, x: number, y: number): void {
  box.xMin = Math.min(box.xMin, x);
  box.xMax = Math.max(box.xMax, x);
  box.yMin = Math.min(box.yMin, y);
  box.yMax = Math.max(box.yMax, y);
}

/** The values at which one coordinate of a cubic curve turns back. */
function extremes(p0: number, p1: number, p2: number, p3: number): number[] {
  const [a, b, c] = [p3 - p0 + 3 * (p1 - p2), p0 - 2 * p1 + p2, p1 - p0];
  const root = Math.sqrt(b * b - a * c);
  const turns = Math.abs(a) < 1e-6 ? [-c / (2 * b)] : [(root - b) / a, (-root - b) / a];
  return turns.filter((t) => t > 0 && t < 1).map((t) => Math.round(p0 + t * (3 * c + t * (3 * b + t * a))));
}
