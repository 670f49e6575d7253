// What each TrueType instruction does, but for those that read the instruction stream.

import { FontError } from '../font-error.ts';
import { mulDiv, mulFix } from '../fixed.ts';
import { ON_CURVE, QUADRATIC } from '../outline.ts';
import * as state from './graphics-state.ts';
import type { Machine } from './machine.ts';
import * as points from './point-instructions.ts';

type Instruction = (m: Machine, opcode: number) => unknown;

/** What GETINFO reports: the rasteriser that hints in both directions, which the JDK asks FreeType to be. */
const VERSION = 35;

const unary =
  (compute: (value: number, m: Machine) => number | boolean): Instruction =>
  (m) =>
    m.push(compute(m.pop(), m));

const binary =
  (compute: (a: number, b: number) => number | boolean): Instruction =>
  (m) => {
    const b = m.pop();
    m.push(compute(m.pop(), b));
  };

const write =
  (area: 'storage' | 'controlValues', convert = (value: number, _: Machine): number => value): Instruction =>
  (m) => {
    const value = convert(m.pop(), m);
    m.store[area][m.pop()] = value;
  };

const axis = (opcode: number): state.Vector => (opcode & 1 ? state.X_AXIS : state.Y_AXIS);

function popVector(m: Machine): state.Vector | undefined {
  const y = (m.pop() << 16) >> 16;
  return state.directionOf((m.pop() << 16) >> 16, y);
}

function setProjection(m: Machine, vector: state.Vector): void {
  m.setVectors(m.freedom, vector, vector);
}

function atMost(limit: number, value: number): number {
  if (value < 0 || value > limit) throw new FontError('An operand is out of range');
  return value;
}

function divide(a: number, b: number): number {
  if (b === 0) throw new FontError('Division by zero');
  return Math.trunc((a * 64) / b);
}

function moveToTop(m: Machine, depth: number): void {
  if (depth <= 0 || depth > m.stack.length) return;
  m.budget.spend(depth >> 4);
  m.push(m.stack.splice(-depth, 1)[0]);
}

function scanControl({ settings, store }: Machine, operand: number): void {
  const threshold = operand & 0xff;
  if (threshold === 0 || threshold === 0xff) settings.scanControl = threshold !== 0;
  else if (operand & 0x100 && store.pixelsPerEm <= threshold) settings.scanControl = true;
  else if (operand & 0x800 && store.pixelsPerEm > threshold) settings.scanControl = false;
}

function instructControl(m: Machine): void {
  const [selector, value] = [m.pop(), m.pop()];
  const flag = 1 << (selector - 1);
  if (m.program !== 'controlValue' || selector < 1 || selector > 3 || (value !== 0 && value !== flag)) return;
  m.settings.instructControl = (m.settings.instructControl & ~flag) | value;
}

/** By name: the first opcode, how many there are, and the effect. */
const DEFINED: Record<string, [first: number, count: number, run: Instruction]> = {
  SVTCA: [0x00, 2, (m, opcode) => m.setVectors(axis(opcode), axis(opcode), axis(opcode))],
  SPVTCA: [0x02, 2, (m, opcode) => setProjection(m, axis(opcode))],
  SFVTCA: [0x04, 2, (m, opcode) => m.setVectors(axis(opcode))],
  SPVTL: [0x06, 2, (m, opcode) => points.setVectorToLine(m, opcode, 'projection')],
  SFVTL: [0x08, 2, (m, opcode) => points.setVectorToLine(m, opcode, 'freedom')],
  SPVFS: [0x0a, 1, (m) => setProjection(m, popVector(m) ?? m.projection)],
  SFVFS: [0x0b, 1, (m) => m.setVectors(popVector(m) ?? m.freedom)],
  GPV: [0x0c, 1, (m) => m.projection.forEach((component) => m.push(component))],
  GFV: [0x0d, 1, (m) => m.freedom.forEach((component) => m.push(component))],
  SFVTPV: [0x0e, 1, (m) => m.setVectors(m.projection)],
  ISECT: [0x0f, 1, points.isect],
  SRP0: [0x10, 1, (m) => (m.rp0 = m.popPoint())],
  SRP1: [0x11, 1, (m) => (m.rp1 = m.popPoint())],
  SRP2: [0x12, 1, (m) => (m.rp2 = m.popPoint())],
  SZP0: [0x13, 1, (m) => (m.zp0 = m.popZone() ?? m.zp0)],
  SZP1: [0x14, 1, (m) => (m.zp1 = m.popZone() ?? m.zp1)],
  SZP2: [0x15, 1, (m) => (m.zp2 = m.popZone() ?? m.zp2)],
  SZPS: [0x16, 1, (m) => (m.zp0 = m.zp1 = m.zp2 = m.popZone() ?? m.zp0)],
  SLOOP: [0x17, 1, (m) => (m.loop = atMost(Infinity, m.pop()))],
  RTG: [0x18, 1, (m) => (m.rounding = state.TO_GRID)],
  RTHG: [0x19, 1, (m) => (m.rounding = state.TO_HALF_GRID)],
  SMD: [0x1a, 1, (m) => (m.settings.minimumDistance = m.pop())],
  SCVTCI: [0x1d, 1, (m) => (m.settings.controlValueCutIn = m.pop())],
  SSWCI: [0x1e, 1, (m) => (m.settings.singleWidthCutIn = m.pop())],
  SSW: [0x1f, 1, (m) => (m.settings.singleWidth = mulFix(m.pop(), m.store.scale))],
  DUP: [0x20, 1, (m) => m.push(m.stack.at(-1) ?? 0)],
  POP: [0x21, 1, (m) => m.pop()],
  CLEAR: [0x22, 1, (m) => (m.stack.length = 0)],
  SWAP: [0x23, 1, (m) => m.stack.push(m.pop(), m.pop())],
  DEPTH: [0x24, 1, (m) => m.push(m.stack.length)],
  CINDEX: [0x25, 1, unary((depth, { stack }) => stack[stack.length - depth] ?? 0)],
  MINDEX: [0x26, 1, (m) => moveToTop(m, m.pop())],
  ALIGNPTS: [0x27, 1, points.alignpts],
  UTP: [0x29, 1, (m) => m.setTouched(m.zp0, m.popPoint(), 0)],
  MDAP: [0x2e, 2, points.mdap],
  IUP: [0x30, 2, points.iup],
  SHP: [0x32, 2, points.shp],
  SHC: [0x34, 2, points.shc],
  SHZ: [0x36, 2, points.shz],
  SHPIX: [0x38, 1, points.shpix],
  IP: [0x39, 1, points.ip],
  MSIRP: [0x3a, 2, points.msirp],
  ALIGNRP: [0x3c, 1, points.alignrp],
  RTDG: [0x3d, 1, (m) => (m.rounding = state.TO_DOUBLE_GRID)],
  MIAP: [0x3e, 2, points.miap],
  WS: [0x42, 1, write('storage')],
  RS: [0x43, 1, unary((index, m) => m.store.storage[index] ?? 0)],
  WCVTP: [0x44, 1, write('controlValues')],
  RCVT: [0x45, 1, unary((index, m) => m.store.controlValues[index] ?? 0)],
  GC: [0x46, 2, points.gc],
  SCFS: [0x48, 1, points.scfs],
  MD: [0x49, 2, points.md],
  MPPEM: [0x4b, 1, (m) => m.push(m.store.pixelsPerEm)],
  MPS: [0x4c, 1, (m) => m.push(m.store.pixelsPerEm)],
  FLIPON: [0x4d, 1, (m) => (m.settings.autoFlip = true)],
  FLIPOFF: [0x4e, 1, (m) => (m.settings.autoFlip = false)],
  LT: [0x50, 1, binary((a, b) => a < b)],
  LTEQ: [0x51, 1, binary((a, b) => a <= b)],
  GT: [0x52, 1, binary((a, b) => a > b)],
  GTEQ: [0x53, 1, binary((a, b) => a >= b)],
  EQ: [0x54, 1, binary((a, b) => a === b)],
  NEQ: [0x55, 1, binary((a, b) => a !== b)],
  ODD: [0x56, 1, unary((value, m) => (m.round(value) & 127) === 64)],
  EVEN: [0x57, 1, unary((value, m) => (m.round(value) & 127) === 0)],
  EIF: [0x59, 1, () => {}],
  AND: [0x5a, 1, binary((a, b) => a !== 0 && b !== 0)],
  OR: [0x5b, 1, binary((a, b) => a !== 0 || b !== 0)],
  NOT: [0x5c, 1, unary((value) => value === 0)],
  DELTAP1: [0x5d, 1, (m) => points.delta(m, 'points', 0)],
  SDB: [0x5e, 1, (m) => (m.settings.deltaBase = m.pop() & 0xffff)],
  SDS: [0x5f, 1, (m) => (m.settings.deltaShift = atMost(6, m.pop()))],
  ADD: [0x60, 1, binary((a, b) => a + b)],
  SUB: [0x61, 1, binary((a, b) => a - b)],
  DIV: [0x62, 1, binary(divide)],
  MUL: [0x63, 1, binary((a, b) => mulDiv(a, b, 64))],
  ABS: [0x64, 1, unary((value) => Math.abs(value))],
  NEG: [0x65, 1, unary((value) => -value)],
  FLOOR: [0x66, 1, unary((value) => value & -64)],
  CEILING: [0x67, 1, unary((value) => (value + 63) & -64)],
  ROUND: [0x68, 4, unary((value, m) => m.round(value))],
  NROUND: [0x6c, 4, unary((value) => value)],
  WCVTF: [0x70, 1, write('controlValues', (value, m) => mulFix(value, m.store.scale))],
  DELTAP2: [0x71, 2, (m, opcode) => points.delta(m, 'points', opcode - 0x70)],
  DELTAC: [0x73, 3, (m, opcode) => points.delta(m, 'controlValues', opcode - 0x73)],
  SROUND: [0x76, 1, (m) => (m.rounding = state.superRounding(0x4000, m.pop()))],
  S45ROUND: [0x77, 1, (m) => (m.rounding = state.superRounding(Math.round(0x4000 * Math.SQRT1_2), m.pop()))],
  ROFF: [0x7a, 1, (m) => (m.rounding = state.OFF)],
  RUTG: [0x7c, 1, (m) => (m.rounding = state.UP_TO_GRID)],
  RDTG: [0x7d, 1, (m) => (m.rounding = state.DOWN_TO_GRID)],
  SANGW: [0x7e, 1, (m) => m.pop()],
  AA: [0x7f, 1, (m) => m.pop()],
  FLIPPT: [0x80, 1, (m) => m.popPoints(m.glyph).forEach((point) => (m.glyph.kinds[point] ^= ON_CURVE))],
  FLIPRGON: [0x81, 1, (m) => points.flipRange(m, ON_CURVE)],
  FLIPRGOFF: [0x82, 1, (m) => points.flipRange(m, QUADRATIC)],
  SCANCTRL: [0x85, 1, (m) => scanControl(m, m.pop())],
  SDPVTL: [0x86, 2, (m, opcode) => points.setVectorToLine(m, opcode, 'dual')],
  GETINFO: [0x88, 1, unary((asked, m) => (asked & 1 ? VERSION : 0) | (asked & 32 && m.store.isGrey ? 1 << 12 : 0))],
  ROLL: [0x8a, 1, (m) => moveToTop(m, 3)],
  MAX: [0x8b, 1, binary(Math.max)],
  MIN: [0x8c, 1, binary(Math.min)],
  SCANTYPE: [0x8d, 1, (m) => (m.settings.scanType = m.pop() & 7)],
  INSTCTRL: [0x8e, 1, instructControl],
  MDRP: [0xc0, 32, points.mdrp],
  MIRP: [0xe0, 32, points.mirp],
};

/** By opcode. */
export const INSTRUCTIONS = new Array<Instruction | undefined>(256).fill(undefined);
for (const [first, count, run] of Object.values(DEFINED)) INSTRUCTIONS.fill(run, first, first + count);
