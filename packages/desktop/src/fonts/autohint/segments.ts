import { type Dimension, type Point, RIGHT, UP } from './points.ts';

/** A stretch of a contour along which the coordinate to be fitted hardly changes. All is in the font's units. */
export interface Segment {
  points: Point[];
  /** Whether the ink is on its greater side. */
  opensStem: boolean;
  position: number;
  /** How far it strays from that. */
  spread: number;
  /** Its extent in the other coordinate. */
  from: number;
  to: number;
  /** Its length, with half of what leads into it and out of it. */
  height: number;
  isRound: boolean;
  /** The other side of its stem. */
  link?: Segment;
  /** For a serif, the side of the stem from which it juts. */
  serif?: Segment;
}

/** An outline with more is no letter. */
const MAX_SEGMENTS = 1000;

function extent(points: Point[], dimension: Dimension): [least: Point, greatest: Point] {
  return [
    points.reduce((least, point) => (point[dimension] < least[dimension] ? point : least)),
    points.reduce((greatest, point) => (point[dimension] > greatest[dimension] ? point : greatest)),
  ];
}

export function segmentsOf(
  contours: Point[][],
  dimension: Dimension,
  isAnticlockwise: boolean,
  unitsPerEm: number,
): Segment[] {
  const [across, axis] = dimension === 'x' ? (['y', UP] as const) : (['x', RIGHT] as const);
  const opening = (dimension === 'x' ? UP : -RIGHT) * (isAnticlockwise ? -1 : 1);
  const placeOf = (points: Point[]): Pick<Segment, 'points' | 'position' | 'spread'> => {
    const [low, high] = extent(points, dimension).map((point) => point[dimension]);
    return { points, position: (low + high) >> 1, spread: (high - low) >> 1 };
  };
  const describe = (points: Point[]): Segment => {
    const [least, greatest] = extent(points, across);
    const onCurve = points.filter(({ isControl }) => !isControl);
    const straight = onCurve.length && extent(onCurve, across).reduce((length, point) => point[across] - length, 0);
    const isRound = (least.isControl || greatest.isControl) && straight < Math.trunc(unitsPerEm / 14);
    const [from, to] = [least[across], greatest[across]];
    return { ...placeOf(points), opensStem: points[0].outgoing === opening, from, to, height: to - from, isRound };
  };

  const segments: Segment[] = [];
  for (const [first] of contours) {
    const runsAlong = (point: Point): boolean => Math.abs(point.outgoing) === axis;
    let start = first;
    if (runsAlong(first)) while (runsAlong(start.previous) && start.previous !== first) start = start.previous;
    let point = start;
    do {
      if (!runsAlong(point)) {
        point = point.next;
        continue;
      }
      const points = [point];
      do points.push((point = point.next));
      while (point.outgoing === points[0].outgoing && point !== start);
      const [segment, last] = [describe(points), segments.at(-1)];
      if (last?.points.at(-1) !== points[0]) {
        segments.push(segment);
      } else {
        // A spike counts as its longer side.
        const [longer, own] = last.height > segment.height ? [last, [...last.points, ...points]] : [segment, points];
        segments[segments.length - 1] = { ...longer, ...placeOf([...last.points, ...points]), points: own };
        if (own.length > MAX_SEGMENTS) return [];
      }
      if (segments.length > MAX_SEGMENTS) return [];
    } while (point !== start);
  }
  for (const segment of segments) {
    const [first, last] = [segment.points[0], segment.points.at(-1)!];
    const sign = first[across] < last[across] ? 1 : -1;
    for (const lead of [first[across] - first.previous[across], last.next[across] - last[across]]) {
      segment.height += Math.max(sign * lead, 0) >> 1;
    }
  }
  return segments;
}

/** Pairs the sides of stems: those that face each other for long, and are not much farther apart than `widest`. */
export function linkSegments(segments: Segment[], unitsPerEm: number, widest = 0): void {
  const scores = new Map<Segment, number>();
  const offer = (segment: Segment, other: Segment, score: number): void => {
    if (score >= (scores.get(segment) ?? 32000)) return;
    scores.set(segment, score);
    segment.link = other;
  };
  for (const low of segments.filter(({ opensStem }) => opensStem)) {
    for (const high of segments) {
      const [distance, overlap] = [
        high.position - low.position,
        Math.min(low.to, high.to) - Math.max(low.from, high.from),
      ];
      if (high.opensStem || distance <= 0 || overlap < Math.max(unitsPerEm >> 8, 1)) continue;
      const excess = Math.max(Math.trunc((distance * 1024) / widest) - 1024, 0);
      const demerit = widest === 0 ? distance : Math.trunc((excess * excess) / 3000);
      const score = demerit + Math.trunc(Math.trunc((6000 * unitsPerEm) / 2048) / overlap);
      offer(low, high, score);
      offer(high, low, score);
    }
  }
  for (const segment of segments) {
    if (segment.link && segment.link.link !== segment) [segment.link, segment.serif] = [undefined, segment.link.link];
  }
}
