import { mulFix, roundAway, unitVector } from '../fixed.ts';
import type { Zone } from './zone.ts';

/** A direction, in 2.14. */
export type Vector = readonly [x: number, y: number];

const UNIT = 0x4000;
export const X_AXIS: Vector = [UNIT, 0];
export const Y_AXIS: Vector = [0, UNIT];

/** The direction of (x, y), if it has one. */
export function directionOf(x: number, y: number): Vector | undefined {
  if (x === 0 && y === 0) return undefined;
  const [unitX, unitY] = unitVector(x, y);
  return [Math.trunc(unitX / 4), Math.trunc(unitY / 4)];
}

export function dot(x: number, y: number, vector: Vector): number {
  if (vector[0] === UNIT) return x;
  return vector[1] === UNIT ? y : roundAway((x * vector[0] + y * vector[1]) / UNIT);
}

export function times(distance: number, component: number): number {
  return roundAway((distance * component) / UNIT);
}

/** Distances round to `phase` plus a multiple of `period`. */
export interface Rounding {
  period: number;
  phase: number;
  threshold: number;
}

export const TO_GRID: Rounding = { period: 64, phase: 0, threshold: 32 };
export const TO_HALF_GRID: Rounding = { period: 64, phase: 32, threshold: 32 };
export const TO_DOUBLE_GRID: Rounding = { period: 32, phase: 0, threshold: 16 };
export const DOWN_TO_GRID: Rounding = { period: 64, phase: 0, threshold: 0 };
export const UP_TO_GRID: Rounding = { period: 64, phase: 0, threshold: 63 };
export const OFF: Rounding = { period: 1, phase: 0, threshold: 0 };

/** The operand of SROUND or S45ROUND, on a grid whose period is in 2.14. */
export function superRounding(grid: number, operand: number): Rounding {
  const period = Math.trunc(grid * [0.5, 1, 2, 1][(operand >> 6) & 3]);
  const phase = (period * ((operand >> 4) & 3)) / 4;
  const threshold = operand & 15 ? (((operand & 15) - 4) * period) / 8 : period - 1;
  return { period: period >> 8, phase: phase >> 8, threshold: threshold >> 8 };
}

/** The part of the graphics state that the control value program hands on to each glyph's. */
export const DEFAULT_SETTINGS = {
  autoFlip: true,
  controlValueCutIn: 68,
  deltaBase: 9,
  deltaShift: 3,
  instructControl: 0,
  minimumDistance: 64,
  scanControl: false,
  scanType: 0,
  singleWidthCutIn: 0,
  singleWidth: 0,
};

export type Settings = typeof DEFAULT_SETTINGS;

/** The part that each program starts afresh, with the ways of measuring and moving that follow from it. */
export class GraphicsState {
  projection = X_AXIS;
  dualProjection = X_AXIS;
  freedom = X_AXIS;
  rounding = TO_GRID;
  loop = 1;
  rp0 = 0;
  rp1 = 0;
  rp2 = 0;
  zp0: Zone;
  zp1: Zone;
  zp2: Zone;
  /** How far a point goes along the freedom vector, in 16.16, for its projection to change by one. */
  stepX = 4 * UNIT;
  stepY = 0;

  constructor(glyph: Zone) {
    this.zp0 = this.zp1 = this.zp2 = glyph;
  }

  setVectors(freedom: Vector, projection = this.projection, dualProjection = this.dualProjection): void {
    this.freedom = freedom;
    this.projection = projection;
    this.dualProjection = dualProjection;
    const cosine = (freedom[0] * projection[0] + freedom[1] * projection[1] + UNIT / 2) >> 14;
    // Vectors that are nearly at right angles move nothing.
    const divisor = cosine >= UNIT - 2 ? UNIT : Math.abs(cosine) < UNIT / 16 ? Infinity : cosine;
    this.stepX = Math.trunc((freedom[0] * 4 * UNIT) / divisor);
    this.stepY = Math.trunc((freedom[1] * 4 * UNIT) / divisor);
  }

  round(distance: number): number {
    const { period, phase, threshold } = this.rounding;
    const rounded = Math.floor((Math.abs(distance) + threshold - phase) / period) * period + phase;
    return (distance < 0 ? -1 : 1) * (rounded < 0 ? phase : rounded);
  }

  position(zone: Zone, point: number): number {
    return dot(zone.x.current[point], zone.y.current[point], this.projection);
  }

  /** From point `b` to point `a`. */
  distance(zoneA: Zone, a: number, zoneB: Zone, b: number): number {
    return dot(zoneA.x.current[a] - zoneB.x.current[b], zoneA.y.current[a] - zoneB.y.current[b], this.projection);
  }

  formerDistance(kind: 'original' | 'unscaled', zoneA: Zone, a: number, zoneB: Zone, b: number): number {
    return dot(zoneA.x[kind][a] - zoneB.x[kind][b], zoneA.y[kind][a] - zoneB.y[kind][b], this.dualProjection);
  }

  /** Moves a point along the freedom vector until its projection has changed by `distance`. */
  move({ x, y }: Zone, point: number, distance: number): void {
    if (this.stepX !== 0) {
      x.current[point] += mulFix(distance, this.stepX);
      x.touched[point] = 1;
    }
    if (this.stepY !== 0) {
      y.current[point] += mulFix(distance, this.stepY);
      y.touched[point] = 1;
    }
  }

  /** Moves a point of zp2. */
  shift(point: number, dx: number, dy: number, touches: boolean): void {
    this.zp2.x.current[point] += dx;
    this.zp2.y.current[point] += dy;
    if (touches) this.setTouched(this.zp2, point, 1);
  }

  setTouched(zone: Zone, point: number, touched: 0 | 1): void {
    if (this.freedom[0] !== 0) zone.x.touched[point] = touched;
    if (this.freedom[1] !== 0) zone.y.touched[point] = touched;
  }
}
