// For an affine transform, the run of each row of the target that falls inside the source, and where that starts there.
import type { Shape } from './planes.ts';

/** From the source to the target: x' = a·x + b·y + tx, and y' = c·x + d·y + ty. */
export interface Affine {
  readonly a: number;
  readonly b: number;
  readonly c: number;
  readonly d: number;
  readonly tx: number;
  readonly ty: number;
}

/** Positions in the source have 16 bits of fraction. */
export const ONE = 65536;

export interface Run {
  readonly first: number;
  readonly end: number;
  readonly x: number;
  readonly y: number;
}

export interface Runs {
  readonly rows: readonly (Run | undefined)[];
  readonly stepX: number;
  readonly stepY: number;
}

/** The least and the greatest column of each row that lies in a convex quadrilateral. Its corners go clockwise. */
function scanQuadrilateral(corners: number[][], height: number): number[][] {
  const topIndex = corners.reduce((best, [, y], i) => (y < corners[best][1] ? i : best), 0);
  const top = corners[topIndex][1];
  return [-1, 1].map((way) => {
    const round = way < 0 ? Math.ceil : Math.trunc;
    const columns: number[] = [];
    const level = corners.filter(([, y]) => y === top).map(([x]) => x);
    if (Number.isInteger(top) && top >= 0 && top < height)
      columns[top] = round(way < 0 ? Math.min(...level) : Math.max(...level));
    for (let side = 0; side < 2; side++) {
      const [[x1, y1], [x2, y2]] = [side, side + 1].map((steps) => corners[(topIndex + way * steps) & 3]);
      const slope = (x2 - x1) / (y2 - y1);
      if (!Number.isFinite(slope)) continue;
      const first = y1 < 0 ? 0 : Math.trunc(y1 + 1);
      for (let y = first, x = x1 + slope * (first - y1); y <= Math.min(Math.trunc(y2), height - 1); y++, x += slope)
        columns[y] = round(x);
    }
    return columns;
  });
}

/** Only points at least `margin` inside the source count. With a margin, positions are measured from the centre of a pixel. */
export function runsOf({ a, b, c, d, tx, ty }: Affine, source: Shape, target: Shape, margin: number): Runs {
  const ends = [source.width - margin, source.height - margin];
  const determinant = a * d - b * c;
  if (Math.min(...ends) <= margin) return { rows: [], stepX: 0, stepY: 0 };
  const points = [[margin, margin], [ends[0], margin], ends, [margin, ends[1]]];
  if (determinant < 0) [points[1], points[3]] = [points[3], points[1]];
  const [lefts, rights] = scanQuadrilateral(
    points.map(([x, y]) => [x * a + y * b + (tx - 0.5), x * c + y * d + (ty - 0.5)]),
    target.height,
  );

  // The inverse, before it is divided by the determinant.
  const [perColumn, perRow, origin] = [
    [d, -c],
    [-b, a],
    [-d * tx + b * ty, c * tx - a * ty],
  ];
  const sign = Math.sign(determinant);
  const isInside = (point: number[]): boolean =>
    point.every(
      (value, axis) =>
        sign * value >= sign * (margin * determinant) && sign * value < sign * (ends[axis] * determinant),
    );
  const toCentre = margin > 0 ? -0.5 : 0;
  const [low, highs] = [Math.trunc(margin + toCentre), ends.map((end) => Math.trunc(end + toCentre))];
  const steps = perColumn.map((step) => Math.trunc(step * (1 / determinant) * ONE));

  const rows = rights.map((right, row): Run | undefined => {
    const pointAt = (column: number): number[] =>
      [0, 1].map((axis) => (column + 0.5) * perColumn[axis] + (row + 0.5) * perRow[axis] + origin[axis]);
    /** Rounding may have put an end one column outside. */
    const settle = (column: number, way: number): { column: number; point: number[] } | undefined => {
      const point = pointAt(column);
      if (isInside(point)) return { column, point };
      const next = point.map((value, axis) => value + way * perColumn[axis]);
      return isInside(next) ? { column: column + way, point: next } : undefined;
    };
    const [first, last] = [settle(Math.max(lefts[row], 0), 1), settle(Math.min(right, target.width - 1), -1)];
    if (!first || !last || first.column > last.column) return undefined;
    const [x, y] = first.point.map((value, axis) => {
      const start = Math.min(
        Math.max(Math.trunc((value * (1 / determinant) + toCentre) * ONE), low * ONE),
        highs[axis] * ONE - 1,
      );
      // A step that would leave the source at the end of some row is shortened for all.
      const reached = Math.floor(((last.column - first.column) * steps[axis] + start) / ONE);
      if (reached < low || reached >= highs[axis]) steps[axis] += steps[axis] > 0 ? -1 : 1;
      return start;
    });
    return { first: first.column, end: last.column + 1, x, y };
  });
  return { rows, stepX: steps[0], stepY: steps[1] };
}
