// Moves a glyph's edges to the pixels, and its points with them.

import { divFix, mulDiv, mulFix, roundToPixel } from '../fixed.ts';
import { Axis } from '../truetype/zone.ts';
import type { Edge } from './edges.ts';
import type { Dimension, Point } from './points.ts';
import { type StemRules, stemWidth } from './stem-width.ts';

/** First those in blue zones, then stems, then the rest. Each keeps its distance from the first, as far as it can. */
export function fitEdges(edges: Edge[], rules: StemRules): void {
  const place = (edge: Edge, position: number): Edge => Object.assign(edge, { fitted: position, isFitted: true });
  const placeSide = (base: Edge, side: Edge): number =>
    (side.fitted = base.fitted + stemWidth(rules, base, side, base.fitted - base.original));
  let anchor: Edge | undefined;

  for (const edge of edges) {
    const [base, side] = edge.blue === undefined ? [edge.link, edge] : [edge, edge.link];
    if (edge.isFitted || base?.blue === undefined) continue;
    place(base, base.blue);
    if (side && side.blue === undefined) place(side, placeSide(base, side));
    anchor ??= edge;
  }

  edges.forEach((edge, i) => {
    const side = edge.link;
    if (edge.isFitted || !side) return;
    const [width, length] = [stemWidth(rules, edge, side), side.original - edge.original];
    const start = edge.original + (anchor ? anchor.fitted - anchor.original : 0);
    const centre = start + (length >> 1);
    const half = Math.trunc(width / 2);
    if (!anchor) {
      anchor = place(edge, width < 96 ? thinCentre(centre, width) - half : roundToPixel(start));
      placeSide(edge, side);
      return;
    }
    if (side.isFitted) {
      place(edge, side.fitted - width);
    } else if (width < 96) {
      place(edge, thinCentre(centre, width) - half);
      place(side, edge.fitted + 2 * half);
    } else {
      place(edge, nearer(centre - (width >> 1), roundToPixel(start), roundToPixel(start + length) - width));
      place(side, edge.fitted + width);
    }
    const before = edges[i - 1]?.fitted;
    if (edge.fitted < before && Math.abs(side.fitted - before) > 16) edge.fitted = before;
  });
  if (!rules.isVertical) keepThreeStemsEven(edges);

  edges.forEach((edge, i) => {
    if (edge.isFitted) return;
    const { serif, original } = edge;
    const reach = serif ? Math.abs(serif.original - original) : Infinity;
    if (serif && reach < 96 && isCrossed(edges, edge, serif, rules.isVertical ? 'x' : 'y')) return;
    const [before, after] = [edges.slice(0, i).findLast(isFitted), edges.slice(i + 1).find(isFitted)];
    if (serif && reach < 80) {
      place(edge, serif.fitted + original - serif.original);
    } else if (!anchor) {
      anchor = place(edge, roundToPixel(original));
    } else if (before && after) {
      const range = after.original - before.original;
      place(edge, before.fitted + (range && mulDiv(original - before.original, after.fitted - before.fitted, range)));
    } else {
      place(edge, anchor.fitted + ((original - anchor.original + 16) & ~31));
    }
  });
}

function isFitted(edge: Edge): boolean {
  return edge.isFitted;
}

function nearer(target: number, a: number, b: number): number {
  return Math.abs(a - target) < Math.abs(b - target) ? a : b;
}

/** A thin stem lies in the middle of a pixel. */
function thinCentre(centre: number, width: number): number {
  const middle = roundToPixel(centre) - (width <= 64 ? 32 : 38);
  return nearer(centre, middle, middle + 64);
}

/** The stems of an "m", which has six edges, or twelve with serifs. */
function keepThreeStemsEven(edges: Edge[]): void {
  if (edges.length !== 6 && edges.length !== 12) return;
  const [a, b, c] = (edges.length === 6 ? [0, 2, 4] : [1, 5, 9]).map((i) => edges[i]);
  if (Math.abs(2 * b.original - a.original - c.original) >= 8) return;
  const shift = 2 * b.fitted - a.fitted - c.fitted;
  for (const edge of [c, c.link, edges[8], edges[11]]) if (edge) edge.fitted += shift;
  for (const edge of [c, c.link]) if (edge) edge.isFitted = true;
}

/** Whether another edge passes between a serif and its stem. */
function isCrossed(edges: Edge[], a: Edge, b: Edge, across: Dimension): boolean {
  const endsOf = ({ segments }: Edge): number[] =>
    [segments[0], segments.at(-1)!].flatMap(({ points }) => [points[0][across], points.at(-1)![across]]);
  const own = [a, b].flatMap(endsOf);
  const [first, last] = [edges.indexOf(a), edges.indexOf(b)].sort((i, j) => i - j);
  return edges
    .slice(first + 1, last)
    .map(endsOf)
    .some((ends) => Math.max(...ends) >= Math.min(...own) && Math.min(...ends) <= Math.max(...own));
}

/** One coordinate of each point, in 26.6. Corners go with the edges on both sides, and the rest with the corners. */
export function fitPoints(contours: Point[][], edges: Edge[], dimension: Dimension, scale: number): number[] {
  const points = contours.flat();
  const axis = new Axis(points.map((point) => mulFix(point[dimension], scale)));
  const move = ({ index }: Point, position: number): void => {
    axis.current[index] = position;
    axis.touched[index] = 1;
  };
  for (const { segments, fitted } of edges)
    for (const segment of segments) for (const point of segment.points) move(point, fitted);
  for (const point of edges.length > 0 ? points : []) {
    if (point.isWeak || axis.touched[point.index]) continue;
    const design = point[dimension];
    const at = edges.findIndex((edge) => edge.design >= design);
    const [before, after] = [edges[at - 1], edges.at(at)!];
    if (at <= 0 || after.design === design) {
      move(point, axis.original[point.index] + after.fitted - after.original);
    } else {
      const stretch = divFix(after.fitted - before.fitted, after.design - before.design);
      move(point, before.fitted + mulFix(design - before.design, stretch));
    }
  }
  axis.interpolateUntouched(contours.map((contour) => contour.at(-1)!.index));
  return Array.from(axis.current);
}
