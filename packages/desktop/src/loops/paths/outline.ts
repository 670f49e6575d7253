// Gathers the edges of a shape for a `ShapeSpanIterator`. All arithmetic is in single precision, as on HotSpot.
import { type Box, toInt } from '../boxes.ts';
import { type Curve, greatest, halves, least } from './bezier.ts';
import { type Edge, ONE } from './scan-converter.ts';

const { fround } = Math;
const MOST_HALVINGS = 10;

/** The square of the distance from a control point to the curve's chord. */
function offChord(curve: Curve, at: number): number {
  const dot = (ax: number, ay: number, bx: number, by: number): number => fround(fround(ax * bx) + fround(ay * by));
  const [chordX, chordY] = [fround(curve[curve.length - 2] - curve[0]), fround(curve[curve.length - 1] - curve[1])];
  let [x, y] = [fround(curve[at] - curve[0]), fround(curve[at + 1] - curve[1])];
  if (dot(x, y, chordX, chordY) <= 0) return dot(x, y, x, y);
  [x, y] = [fround(chordX - x), fround(chordY - y)];
  const along = dot(x, y, chordX, chordY);
  return fround(
    dot(x, y, x, y) - (along <= 0 ? 0 : fround(fround(along * along) / dot(chordX, chordY, chordX, chordY))),
  );
}

export class Outline {
  readonly edges: Edge[] = [];
  /** Of the control points: left, top, right and bottom. */
  extent: number[] | undefined;
  private readonly box: Box;
  /** Whether points are moved to a quarter into their pixels, so that a fill lies inside the outline that is drawn. */
  private readonly isNormalizing: boolean;
  private start: Curve = [0, 0];
  private current: Curve = [0, 0];
  /** How far the current point was moved. */
  private shift: number[] = [0, 0];

  constructor(box: Box, isNormalizing: boolean) {
    this.box = box;
    this.isNormalizing = isNormalizing;
  }

  moveTo(point: Curve): void {
    this.close();
    this.start = this.current = this.take(point);
  }

  /** A line, or a curve through its control points. */
  drawTo(points: Curve): void {
    this.take(points);
    this.add(this.current.concat(points), 0);
    this.current = points.slice(-2);
  }

  close(): void {
    const { start, current } = this;
    if (start[0] !== current[0] || start[1] !== current[1]) this.add(current.concat(start), 0);
    this.current = start;
  }

  private take(points: Curve): Curve {
    if (this.isNormalizing) this.normalize(points);
    const extent = (this.extent ??= [points[0], points[1], points[0], points[1]]);
    for (let i = 0; i < points.length; i++) {
      if (points[i] < extent[i % 2]) extent[i % 2] = points[i];
      if (points[i] > extent[2 + (i % 2)]) extent[2 + (i % 2)] = points[i];
    }
    return points;
  }

  /** The control points go along with the ends. */
  private normalize(points: Curve): void {
    const last = points.length - 2;
    const moved = points.slice(last).map((value) => fround(Math.floor(fround(value + 0.25)) + 0.25));
    const shift = moved.map((value, axis) => fround(value - points[last + axis]));
    // For a quadratic curve, HotSpot takes the new shift in y for both axes.
    const shifts = last === 2 ? this.shift.map((old) => fround(old + shift[1]) / 2) : [...this.shift, ...shift];
    for (let i = 0; i < points.length; i++) points[i] = i < last ? fround(points[i] + shifts[i]) : moved[i - last];
    this.shift = shift;
  }

  private add(curve: Curve, halvings: number): void {
    const { box } = this;
    const last = curve.length - 2;
    if (greatest(curve, 1) <= box.top || least(curve, 1) >= box.bottom || least(curve, 0) >= box.right) return;
    const right = greatest(curve, 0);
    if (right <= box.left) return this.addEdge(right, curve[1], right, curve[last + 1]);
    const isBent = (last > 2 && offChord(curve, 2) > 1) || (last > 4 && offChord(curve, 4) > 1);
    if (isBent && halvings < MOST_HALVINGS) for (const half of halves(curve)) this.add(half, halvings + 1);
    else this.addEdge(curve[0], curve[1], curve[last], curve[last + 1]);
  }

  /** A pixel is inside if its centre is. */
  private addEdge(x0: number, y0: number, x1: number, y1: number, direction = 1): void {
    if (y0 > y1) return this.addEdge(x1, y1, x0, y0, -1);
    const top = toInt(Math.ceil(fround(y0 - 0.5)));
    const bottom = toInt(Math.ceil(fround(y1 - 0.5)));
    if (top >= bottom || top >= this.box.bottom || bottom <= this.box.top) return;
    const [dx, dy] = [fround(x1 - x0), fround(y1 - y0)];
    const slope = fround(dx / dy);
    const x = fround(x0 + fround(fround(fround(fround(fround(top) + 0.5) - y0) * dx) / dy));
    const startX = toInt(Math.ceil(fround(x - 0.5)));
    this.edges.push({
      top,
      bottom,
      direction,
      startX,
      startFraction: toInt(fround(x - fround(fround(startX) - 0.5)) * (ONE - 1)),
      step: toInt(Math.floor(slope)),
      stepFraction: toInt((slope - Math.floor(slope)) * (ONE - 1)),
      x: 0,
    });
  }
}
