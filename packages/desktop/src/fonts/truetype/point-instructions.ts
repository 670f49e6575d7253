// The TrueType instructions that measure and move points, by their names in the specification.

import { mulDiv, mulFix } from '../fixed.ts';
import { directionOf, dot, times, type Vector, X_AXIS } from './graphics-state.ts';
import type { Machine } from './machine.ts';
import type { Zone } from './zone.ts';

// The flags in the opcodes of MDRP and MIRP.
const ROUNDS = 4;
const KEEPS_MINIMUM = 8;
const SETS_RP0 = 16;

/** The direction of the line from `b` in zp2 to `a` in zp1, or one at right angles to it. */
function lineDirection(
  { zp1, zp2 }: Machine,
  kind: 'current' | 'original',
  a: number,
  b: number,
  opcode: number,
): Vector {
  const [x, y] = [zp1.x[kind][a] - zp2.x[kind][b], zp1.y[kind][a] - zp2.y[kind][b]];
  return (opcode & 1 ? directionOf(-y, x) : directionOf(x, y)) ?? X_AXIS;
}

export function setVectorToLine(m: Machine, opcode: number, vector: 'projection' | 'freedom' | 'dual'): void {
  const [b, a] = [m.popPoint(), m.popPoint()];
  if (!m.zp1.has(a) || !m.zp2.has(b)) return;
  const direction = lineDirection(m, 'current', a, b, opcode);
  if (vector === 'freedom') m.setVectors(direction);
  else m.setVectors(m.freedom, direction, vector === 'dual' ? lineDirection(m, 'original', a, b, opcode) : direction);
}

function designDistance(m: Machine, zoneA: Zone, a: number, zoneB: Zone, b: number): number {
  if (m.isTwilight(zoneA) || m.isTwilight(zoneB)) return m.formerDistance('original', zoneA, a, zoneB, b);
  return mulFix(m.formerDistance('unscaled', zoneA, a, zoneB, b), m.pointScale);
}

export function gc(m: Machine, opcode: number): void {
  const [point, zone] = [m.pop(), m.zp2];
  if (!zone.has(point)) m.push(0);
  else
    m.push(
      opcode & 1 ? dot(zone.x.original[point], zone.y.original[point], m.dualProjection) : m.position(zone, point),
    );
}

export function scfs(m: Machine): void {
  const [position, point, zone] = [m.pop(), m.popPoint(), m.zp2];
  if (!zone.has(point)) return;
  m.move(zone, point, position - m.position(zone, point));
  if (m.isTwilight(zone)) zone.place(point, zone.x.current[point], zone.y.current[point]);
}

export function md(m: Machine, opcode: number): void {
  const [b, a] = [m.popPoint(), m.popPoint()];
  if (!m.zp0.has(a) || !m.zp1.has(b)) m.push(0);
  else m.push(opcode & 1 ? m.distance(m.zp0, a, m.zp1, b) : designDistance(m, m.zp0, a, m.zp1, b));
}

export function isect(m: Machine): void {
  const [b1, b0, a1, a0, point] = [m.popPoint(), m.popPoint(), m.popPoint(), m.popPoint(), m.popPoint()];
  const { zp0: b, zp1: a, zp2: zone } = m;
  if (!b.has(b0) || !b.has(b1) || !a.has(a0) || !a.has(a1) || !zone.has(point)) return;
  const [ax, ay, bx, by] = [a.x.current, a.y.current, b.x.current, b.y.current];
  const [dax, day, dbx, dby] = [ax[a1] - ax[a0], ay[a1] - ay[a0], bx[b1] - bx[b0], by[b1] - by[b0]];
  const crossB = (x: number, y: number): number => mulDiv(y, dbx, 64) - mulDiv(x, dby, 64);
  const cross = crossB(dax, day);
  // Lines within three degrees of each other count as parallel, and meet in the middle.
  const meet = 19 * Math.abs(cross) > Math.abs(mulDiv(dax, dbx, 64) + mulDiv(day, dby, 64));
  const along = crossB(bx[b0] - ax[a0], by[b0] - ay[a0]);
  zone.x.current[point] = meet ? ax[a0] + mulDiv(along, dax, cross) : (ax[a0] + ax[a1] + bx[b0] + bx[b1]) / 4;
  zone.y.current[point] = meet ? ay[a0] + mulDiv(along, day, cross) : (ay[a0] + ay[a1] + by[b0] + by[b1]) / 4;
  zone.x.touched[point] = zone.y.touched[point] = 1;
}

export function alignpts(m: Machine): void {
  const [b, a] = [m.popPoint(), m.popPoint()];
  if (!m.zp1.has(a) || !m.zp0.has(b)) return;
  const half = Math.trunc(m.distance(m.zp0, b, m.zp1, a) / 2);
  m.move(m.zp1, a, half);
  m.move(m.zp0, b, -half);
}

export function alignrp(m: Machine): void {
  for (const point of m.popPoints(m.zp1)) {
    if (m.zp0.has(m.rp0)) m.move(m.zp1, point, -m.distance(m.zp1, point, m.zp0, m.rp0));
  }
}

export function mdap(m: Machine, opcode: number): void {
  const point = m.popPoint();
  if (!m.zp0.has(point)) return;
  const position = m.position(m.zp0, point);
  m.move(m.zp0, point, opcode & 1 ? m.round(position) - position : 0);
  m.rp0 = m.rp1 = point;
}

export function miap(m: Machine, opcode: number): void {
  let target: number | undefined = m.store.controlValues[m.pop()];
  const point = (m.rp0 = m.rp1 = m.popPoint());
  if (target === undefined || !m.zp0.has(point)) return;
  if (m.isTwilight(m.zp0)) m.zp0.place(point, times(target, m.freedom[0]), times(target, m.freedom[1]));
  const position = m.position(m.zp0, point);
  if (opcode & 1) target = m.round(Math.abs(target - position) > m.settings.controlValueCutIn ? position : target);
  m.move(m.zp0, point, target - position);
}

/** Puts a point of zp1 at a distance from rp0. */
function moveRelative(m: Machine, point: number, distance: number): void {
  m.move(m.zp1, point, distance - m.distance(m.zp1, point, m.zp0, m.rp0));
}

function setReferences(m: Machine, point: number, setsRp0: number): void {
  m.rp1 = m.rp0;
  m.rp2 = point;
  if (setsRp0) m.rp0 = point;
}

function singleWidth({ settings }: Machine, distance: number): number {
  if (Math.abs(distance - settings.singleWidth) >= settings.singleWidthCutIn) return distance;
  return distance < 0 ? -settings.singleWidth : settings.singleWidth;
}

function constrained(m: Machine, opcode: number, distance: number, original: number): number {
  const rounded = opcode & ROUNDS ? m.round(distance) : distance;
  if (!(opcode & KEEPS_MINIMUM)) return rounded;
  const { minimumDistance } = m.settings;
  return original < 0 ? Math.min(rounded, -minimumDistance) : Math.max(rounded, minimumDistance);
}

export function msirp(m: Machine, opcode: number): void {
  const [distance, point] = [m.pop(), m.popPoint()];
  const { zp0, zp1, rp0 } = m;
  if (!zp1.has(point) || !zp0.has(rp0)) return;
  if (m.isTwilight(zp1)) {
    zp1.place(point, zp0.x.original[rp0] + mulFix(distance, m.stepX), zp0.y.original[rp0] + mulFix(distance, m.stepY));
  }
  moveRelative(m, point, distance);
  setReferences(m, point, opcode & 1);
}

export function mdrp(m: Machine, opcode: number): void {
  const point = m.popPoint();
  if (m.zp1.has(point) && m.zp0.has(m.rp0)) {
    const original = singleWidth(m, designDistance(m, m.zp1, point, m.zp0, m.rp0));
    moveRelative(m, point, constrained(m, opcode, original, original));
  }
  setReferences(m, point, opcode & SETS_RP0);
}

export function mirp(m: Machine, opcode: number): void {
  const [entry, point] = [m.pop(), m.popPoint()];
  const { zp0, zp1, rp0, settings, freedom } = m;
  const value: number | undefined = entry === -1 ? 0 : m.store.controlValues[entry];
  if (value !== undefined && zp1.has(point) && zp0.has(rp0)) {
    let distance = singleWidth(m, value);
    if (m.isTwilight(zp1)) {
      zp1.place(
        point,
        zp0.x.original[rp0] + times(distance, freedom[0]),
        zp0.y.original[rp0] + times(distance, freedom[1]),
      );
    }
    const original = m.formerDistance('original', zp1, point, zp0, rp0);
    if (settings.autoFlip && (original ^ distance) < 0) distance = -distance;
    if (opcode & ROUNDS && zp0 === zp1 && Math.abs(distance - original) > settings.controlValueCutIn)
      distance = original;
    moveRelative(m, point, constrained(m, opcode, distance, original));
  }
  setReferences(m, point, opcode & SETS_RP0);
}

export function ip(m: Machine): void {
  const { zp0, zp1, zp2, rp1, rp2 } = m;
  const points = m.popPoints(zp2);
  if (!zp0.has(rp1)) return;
  const kind = [zp0, zp1, zp2].some((zone) => m.isTwilight(zone)) ? 'original' : 'unscaled';
  const oldRange = zp1.has(rp2) ? m.formerDistance(kind, zp1, rp2, zp0, rp1) : 0;
  const newRange = oldRange && m.distance(zp1, rp2, zp0, rp1);
  for (const point of points) {
    const original = m.formerDistance(kind, zp2, point, zp0, rp1);
    const distance = oldRange ? mulDiv(original, newRange, oldRange) : original;
    m.move(zp2, point, distance - m.distance(zp2, point, zp0, rp1));
  }
}

/** Shifts points of zp2 as far as a reference point has moved. */
function shiftLike(m: Machine, opcode: number, points: number[], touches: boolean, skipsReference: boolean): void {
  const [zone, reference] = opcode & 1 ? [m.zp0, m.rp1] : [m.zp1, m.rp2];
  if (!zone.has(reference)) return;
  const { x, y } = zone;
  const moved = dot(
    x.current[reference] - x.original[reference],
    y.current[reference] - y.original[reference],
    m.projection,
  );
  const [dx, dy] = [mulFix(moved, m.stepX), mulFix(moved, m.stepY)];
  for (const point of points) {
    if (!skipsReference || zone !== m.zp2 || point !== reference) m.shift(point, dx, dy, touches);
  }
}

function range(m: Machine, first: number, last: number): number[] {
  m.budget.spend(Math.max(last - first, 0));
  return Array.from({ length: last + 1 - first }, (_, i) => first + i);
}

function contourEnds(m: Machine): readonly number[] {
  return m.isTwilight(m.zp2) ? [m.zp2.size - 1] : m.zp2.ends;
}

export function shp(m: Machine, opcode: number): void {
  shiftLike(m, opcode, m.popPoints(m.zp2), true, false);
}

export function shc(m: Machine, opcode: number): void {
  const [contour, ends] = [m.popPoint(), contourEnds(m)];
  if (contour < ends.length) shiftLike(m, opcode, range(m, (ends[contour - 1] ?? -1) + 1, ends[contour]), true, true);
}

export function shz(m: Machine, opcode: number): void {
  if (m.popZone()) shiftLike(m, opcode, range(m, 0, contourEnds(m).at(-1) ?? -1), false, true);
}

export function shpix(m: Machine): void {
  const distance = m.pop();
  for (const point of m.popPoints(m.zp2))
    m.shift(point, times(distance, m.freedom[0]), times(distance, m.freedom[1]), true);
}

export function iup(m: Machine, opcode: number): void {
  m.budget.spend(m.glyph.size);
  (opcode & 1 ? m.glyph.x : m.glyph.y).interpolateUntouched(m.glyph.ends);
}

export function flipRange(m: Machine, kind: number): void {
  const [last, first] = [m.popPoint(), m.popPoint()];
  if (m.glyph.has(last)) for (const point of range(m, first, last)) m.glyph.kinds[point] = kind;
}

/** DELTAP and DELTAC: exceptions for single sizes, of which each band has sixteen. */
export function delta(m: Machine, target: 'points' | 'controlValues', band: number): void {
  const count = Math.min(m.pop() >>> 0, m.stack.length >> 1);
  const { deltaBase, deltaShift } = m.settings;
  for (let i = 0; i < count; i++) {
    const [index, operand] = [m.pop(), m.pop()];
    if (deltaBase + 16 * band + ((operand >> 4) & 15) !== m.store.pixelsPerEm) continue;
    const steps = (operand & 15) - (operand & 8 ? 7 : 8);
    const distance = steps * (64 >> deltaShift);
    if (target === 'controlValues') m.store.controlValues[index] += distance;
    else if (m.zp0.has(index)) m.move(m.zp0, index, distance);
  }
}
