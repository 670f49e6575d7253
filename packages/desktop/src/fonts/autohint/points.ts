import { ON_CURVE, type Outline } from '../outline.ts';

export type Dimension = 'x' | 'y';

// Directions. Opposites have opposite signs.
export const NONE = 0;
export const RIGHT = 1;
export const UP = 2;

/** A point of an outline, in the font's units, with the way that its contour comes and goes. */
export interface Point {
  index: number;
  x: number;
  y: number;
  isControl: boolean;
  /** Whether it is no corner, and so follows its neighbours on the contour. */
  isWeak: boolean;
  incoming: number;
  outgoing: number;
  previous: Point;
  next: Point;
}

/** A line within about four degrees of an axis runs along it. */
function directionOf(dx: number, dy: number): number {
  if (Math.abs(dx) > 14 * Math.abs(dy)) return Math.sign(dx) * RIGHT;
  return Math.abs(dy) > 14 * Math.abs(dx) ? Math.sign(dy) * UP : NONE;
}

function steps(a: Point, b: Point): number {
  return Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
}

function roughDistance(a: Point, b: Point): number {
  const [dx, dy] = [Math.abs(a.x - b.x), Math.abs(a.y - b.y)];
  return Math.max(dx, dy) + ((3 * Math.min(dx, dy)) >> 3);
}

export function contoursOf({ x, y, kinds, ends }: Outline, unitsPerEm: number): Point[][] {
  return ends.map((last, contour) => {
    const first = (ends[contour - 1] ?? -1) + 1;
    const points = Array.from({ length: last + 1 - first }, (_, i) => {
      const index = first + i;
      const isControl = kinds[index] !== ON_CURVE;
      return { index, x: x[index], y: y[index], isControl, isWeak: false, incoming: NONE, outgoing: NONE } as Point;
    });
    points.forEach((point, i) =>
      Object.assign(point, { previous: points.at(i - 1), next: points[(i + 1) % points.length] }),
    );
    findWeakPoints(findDirections(points[0], Math.trunc((20 * unitsPerEm) / 2048)));
    return points;
  });
}

/** Points that lie `near` each other count as one. Gives those that remain. */
function findDirections(first: Point, near: number): Point[] {
  let start = first;
  while (start.previous !== first && steps(start, start.previous) < 2 * near - 1) start = start.previous;
  const remaining = [start];
  let [from, to] = [start, start];
  do {
    to = to.next;
    if (steps(from, to) < near) {
      to.isWeak = true;
      continue;
    }
    const direction = directionOf(to.x - from.x, to.y - from.y);
    do from.outgoing = from.next.incoming = direction;
    while ((from = from.next) !== to);
    if (to !== start) remaining.push(to);
  } while (to !== start);
  return remaining;
}

function findWeakPoints(points: Point[]): void {
  const inOrder = points.toSorted((a, b) => a.index - b.index);
  const before = new Map(inOrder.map((point, i) => [point, inOrder.at(i - 1)!]));
  const after = new Map([...before].map(([point, previous]) => [previous, point]));
  const dropWhere = (isSmooth: (a: Point, b: Point, c: Point) => boolean): void => {
    for (const point of inOrder) {
      const [a, c] = [before.get(point)!, after.get(point)!];
      if (point.isWeak || point.incoming !== NONE || point.outgoing !== NONE || !isSmooth(a, point, c)) continue;
      point.isWeak = true;
      after.set(a, c);
      before.set(c, a);
    }
  };
  dropWhere((a, b, c) => ((b.x - a.x) ^ (c.x - b.x)) >= 0 && ((b.y - a.y) ^ (c.y - b.y)) >= 0);
  dropWhere(
    (a, b, c) =>
      !b.isControl && roughDistance(a, b) + roughDistance(b, c) - roughDistance(a, c) < roughDistance(a, c) >> 4,
  );
  for (const point of points) {
    point.isWeak ||=
      point.isControl || (point.incoming !== NONE && Math.abs(point.incoming) === Math.abs(point.outgoing));
  }
}
