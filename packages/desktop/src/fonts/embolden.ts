import { mulDiv, mulFix, ONE, unitVector } from './fixed.ts';
import type { Outline } from './outline.ts';

/** The cosine of the sharpest corner that is still pushed outward. */
const SHARPEST = -0xf000;

/** Makes every stem thicker by `strength`. The glyph grows to the right and upward. */
export function emboldened(outline: Outline, strength: number): Outline {
  const half = Math.trunc(strength / 2);
  const outward = Math.sign(area(outline));
  if (half === 0 || outward === 0) return outline;
  const result = outline.translated(half, half);
  const { x, y } = outline;
  let first = 0;
  for (const last of outline.ends) {
    const next = (i: number): number => (i === last ? first : i + 1);
    // Points that coincide are one corner, named by the last of them.
    const corners: number[] = [];
    for (let i = first; i <= last; i++) if (x[i] !== x[next(i)] || y[i] !== y[next(i)]) corners.push(i);
    corners.forEach((corner, index) => {
      const before = corners.at(index - 1)!;
      const after = next(corner);
      const [dx, dy] = mitre(x[corner] - x[before], y[corner] - y[before], x[after] - x[corner], y[after] - y[corner]);
      for (let i = next(before); i !== after; i = next(i)) {
        result.x[i] += dx;
        result.y[i] += dy;
      }
    });
    first = last + 1;
  }
  return result;

  function mitre(inX: number, inY: number, outX: number, outY: number): [number, number] {
    const shorter = Math.round(Math.min(Math.hypot(inX, inY), Math.hypot(outX, outY)));
    const [ax, ay] = unitVector(inX, inY);
    const [bx, by] = unitVector(outX, outY);
    const cosine = mulFix(ax, bx) + mulFix(ay, by);
    if (cosine <= SHARPEST) return [0, 0];
    const sine = outward * (mulFix(bx, ay) - mulFix(by, ax));
    // An inner corner moves no farther than would use up its shorter side.
    const fits = mulFix(half, sine) <= mulFix(shorter, cosine + ONE);
    const along = (value: number): number => (fits ? mulDiv(value, half, cosine + ONE) : mulDiv(value, shorter, sine));
    return [along(outward * (ay + by)), along(-outward * (ax + bx))];
  }
}

/** Twice the area of the control polygons: positive if the outer ones run anticlockwise, as PostScript's do. */
export function area({ x, y, ends }: Outline): number {
  let [sum, first] = [0, 0];
  for (const last of ends) {
    for (let i = first, before = last; i <= last; before = i++) sum += (y[i] - y[before]) * (x[i] + x[before]);
    first = last + 1;
  }
  return sum;
}
