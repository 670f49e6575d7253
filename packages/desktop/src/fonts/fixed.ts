// Fixed-point arithmetic. Coordinates are 26.6 and scales 16.16. Halves round away from zero, as in FreeType, since a
// sixty-fourth of a pixel decides where hinting puts a stem.

export const ONE = 0x10000;

export function roundAway(value: number): number {
  return value < 0 ? 0 - Math.floor(0.5 - value) : Math.floor(value + 0.5);
}

export function mulFix(value: number, scale: number): number {
  return roundAway((value * scale) / ONE);
}

export function mulDiv(a: number, b: number, divisor: number): number {
  return divisor === 0 ? Math.sign(a * b) * 0x7fffffff : roundAway((a * b) / divisor);
}

export function divFix(a: number, b: number): number {
  return mulDiv(a, ONE, b);
}

export function roundToPixel(value: number): number {
  return Math.floor((value + 32) / 64) * 64;
}

/** The 16.16 vector of length one that points as (x, y) does. */
export function unitVector(x: number, y: number): [x: number, y: number] {
  const length = Math.hypot(x, y);
  return [mulDiv(x, ONE, length), mulDiv(y, ONE, length)];
}
