export const KiB = 1024;
export const MiB = 1024 * KiB;

// Addresses reach 2^32, so these cannot use bit operators.
export function alignUp(value: number, unit: number): number {
  return Math.ceil(value / unit) * unit;
}

export function alignDown(value: number, unit: number): number {
  return Math.floor(value / unit) * unit;
}

/** `high` wins if the bounds cross. */
export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}
