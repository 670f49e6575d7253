/** In bytes. */
export const KiB = 1024;
/** In bytes. */
export const MiB = 1024 * KiB;

/** Rounds up to a multiple. Addresses reach 2^32, so it cannot use bit operators. */
export function alignUp(value: number, unit: number): number {
  return Math.ceil(value / unit) * unit;
}

/** Rounds down to a multiple. */
export function alignDown(value: number, unit: number): number {
  return Math.floor(value / unit) * unit;
}

/** `high` wins if the bounds cross. */
export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}
