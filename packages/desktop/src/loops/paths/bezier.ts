// Bézier curves in single precision. A curve is the x and y of each of its control points in turn.

export type Curve = number[];

const { fround } = Math;

/** De Casteljau's construction, with that way to find the point between two. */
function divide(curve: Curve, between: (a: number, b: number) => number): [Curve, Curve] {
  const [first, second] = [curve.slice(), curve.slice()];
  for (let level = 2; level < curve.length; level += 2) {
    for (let i = 0; i < curve.length - level; i++) second[i] = between(second[i], second[i + 2]);
    first[level] = second[0];
    first[level + 1] = second[1];
  }
  return [first, second];
}

export function halves(curve: Curve): [Curve, Curve] {
  return divide(curve, (a, b) => fround(a + b) / 2);
}

export function splitAt(curve: Curve, t: number): [Curve, Curve] {
  return divide(curve, (a, b) => fround(a + fround(t * fround(b - a))));
}

/** The least and the greatest x, or for axis 1, y. */
export function least(curve: Curve, axis: number): number {
  let found = curve[axis];
  for (let i = axis + 2; i < curve.length; i += 2) if (curve[i] < found) found = curve[i];
  return found;
}

export function greatest(curve: Curve, axis: number): number {
  let found = curve[axis];
  for (let i = axis + 2; i < curve.length; i += 2) if (curve[i] > found) found = curve[i];
  return found;
}

/** The sum of the first control points' x or y, each times its weight, rounded at every step. */
export function weighted(curve: Curve, axis: number, ...weights: number[]): number {
  return weights.reduce((sum, weight, i) => fround(sum + fround(weight * curve[2 * i + axis])), 0);
}

/** In the form that loses no digits to cancellation. */
function rootsOf(a: number, b: number, c: number): number[] {
  if (a === 0) return [-c / b];
  const root = Math.sqrt(b * b - 4 * a * c);
  const q = (b + (b < 0 ? -root : root)) / -2;
  return root === 0 ? [q / a] : [q / a, c / q];
}

/** The parameters at which a quadratic or cubic curve turns back in x or in y, in order. */
export function turningPoints(curve: Curve): number[] {
  const found = [0, 1].flatMap((axis) => {
    const values = curve.filter((_, i) => i % 2 === axis);
    const goes = (sign: number): boolean => values.some((value, i) => i > 0 && sign * (value - values[i - 1]) > 0);
    if (!goes(1) || !goes(-1)) return [];
    const [speed, bend] = [weighted(curve, axis, -1, 1), weighted(curve, axis, 1, -2, 1)];
    return values.length === 3 ? [-speed / bend] : rootsOf(weighted(curve, axis, -1, 3, -3, 1), 2 * bend, speed);
  });
  return found.filter((t) => t > 0 && t < 1).sort((a, b) => a - b);
}
