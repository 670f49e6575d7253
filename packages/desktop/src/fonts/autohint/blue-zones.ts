// A blue zone is a height that many letters share. Round ones overshoot it a little, which small text cannot show.

import { mulFix, roundToPixel } from '../fixed.ts';
import type { Edge } from './edges.ts';
import type { Point } from './points.ts';

/** In the font's units. */
export interface BlueZone {
  isTop: boolean;
  flat: number;
  overshoot: number;
}

/** The zone of some letters, each given by its points, if there are any. */
export function blueZoneOf(letters: Point[][], isTop: boolean, unitsPerEm: number): BlueZone | undefined {
  const sign = isTop ? 1 : -1;
  const tips = letters
    .filter((points) => points.length > 2)
    .map((points) => points.reduce((tip, point) => (sign * point.y > sign * tip.y ? point : tip)))
    .sort((a, b) => a.y - b.y);
  if (tips.length === 0) return undefined;
  const [flats, rounds] = [false, true].map((wanted) => tips.filter((tip) => isRound(tip, unitsPerEm) === wanted));
  const [flat, overshoot] = [flats, rounds].map((some) => (some[some.length >> 1] ?? tips[tips.length >> 1]).y);
  const middle = Math.trunc((flat + overshoot) / 2);
  return sign * overshoot < sign * flat ? { isTop, flat: middle, overshoot: middle } : { isTop, flat, overshoot };
}

function isRound(tip: Point, unitsPerEm: number): boolean {
  const isLevel = ({ x, y }: Point): boolean =>
    Math.abs(y - tip.y) <= 5 || Math.abs(x - tip.x) > 20 * Math.abs(y - tip.y);
  const [before, after] = (['previous', 'next'] as const).map((way) => {
    const points: Point[] = [];
    for (let point = tip[way]; point !== tip && isLevel(point); point = point[way]) points.push(point);
    return points;
  });
  const level = [...before.reverse(), tip, ...after];
  const onCurve = level.filter(({ isControl }) => !isControl);
  const straight = onCurve.length && Math.abs(onCurve[0].x - onCurve.at(-1)!.x);
  return straight <= Math.trunc(unitsPerEm / 14) && (level[0].isControl || level.at(-1)!.isControl);
}

/** Tells each edge that lies in a zone where to go. */
export function assignBlueZones(edges: Edge[], zones: BlueZone[], scale: number, unitsPerEm: number): void {
  for (const edge of edges) {
    let least = Math.min(mulFix(Math.trunc(unitsPerEm / 40), scale), 32);
    const offer = (design: number, fitted: number): void => {
      const distance = mulFix(Math.abs(edge.design - design), scale);
      if (distance < least) [least, edge.blue] = [distance, fitted];
    };
    for (const { isTop, flat, overshoot } of zones) {
      const height = mulFix(Math.abs(overshoot - flat), scale);
      if (height > 48 || isTop === edge.opensStem) continue;
      const line = roundToPixel(mulFix(flat, scale));
      offer(flat, line);
      const shown = height < 32 ? 0 : height < 48 ? 32 : 64;
      if (edge.isRound && isTop !== edge.design < flat) offer(overshoot, line + Math.sign(overshoot - flat) * shown);
    }
  }
}
