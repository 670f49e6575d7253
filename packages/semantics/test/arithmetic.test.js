import { Opcode } from '@tazza/classfile';
import { f64, Op, ret, seq, Type, when } from '@tazza/wasm';
import { expect, test } from 'vitest';
import { arithmeticOf, conditionOf, CONDITIONS, fmaDouble, fmaFloat, remainder } from '../src/index.ts';
import { build } from './build.js';

const { F32, F64, I32 } = Type;
const [MIN_INT, MIN_LONG] = [-(2 ** 31), -(2n ** 63n)];

// Where JVMS 6.5 differs from the nearest instruction of Wasm.
test.each([
  ['idiv', [MIN_INT, -1], MIN_INT],
  ['idiv', [-7, 2], -3],
  ['ldiv', [MIN_LONG, -1n], MIN_LONG],
  ['irem', [MIN_INT, -1], 0],
  ['lrem', [-7n, 2n], -1n],
  ['frem', [5.5, -2], 1.5],
  ['drem', [-4, 2], -0],
  ['ineg', [MIN_INT], MIN_INT],
  ['lneg', [5n], -5n],
  ['lshl', [1n, 65], 2n],
  ['lushr', [-1n, -1], 1n],
  ['f2i', [NaN], 0],
  ['d2l', [-1e30], MIN_LONG],
  ['i2b', [200], -56],
  ['i2c', [-1], 65535],
  ['lcmp', [MIN_LONG, 1n], -1],
  ['fcmpl', [NaN, 0], -1],
  ['fcmpg', [NaN, 0], 1],
  ['dcmpl', [0, -0], 0],
  ['dcmpg', [1, 2], -1],
])('%s of %s', (mnemonic, operands, result) => {
  const { signature, emit } = arithmeticOf(mnemonic);
  expect(build(signature, emit, { host: { remainder: (a, b) => a % b } })(...operands)).toBe(result);
});

test.each([
  ['idiv', 0, 1],
  ['irem', 0, 1],
  ['ldiv', 0n, 2n ** 32n],
  ['lrem', 0n, 1n],
])('%s fails only on a zero divisor', (mnemonic, zero, other) => {
  const { signature, fails } = arithmeticOf(mnemonic);
  const isFailure = build({ ...signature, result: I32 }, (_, a, b) => seq(when(fails(a, b), ret(1)), 0));
  expect([isFailure(other, zero), isFailure(zero, other)]).toEqual([1, 0]);
});

test.each(['goto', 'toString', 108, undefined])('arithmeticOf refuses %s', (name) => {
  expect(() => arithmeticOf(name)).toThrow(/^expected an arithmetic, .* such as 'idiv'/);
});

test.each([
  ['iflt', Op.I32LtS, false],
  ['if_icmple', Op.I32LeS, true],
  ['if_acmpne', Op.I32Ne, true],
  ['ifnull', Op.I32Eq, false],
  ['goto', undefined, undefined],
])('the condition of %s', (mnemonic, comparison, isBinary) => {
  const condition = conditionOf(Opcode[mnemonic]);
  expect([CONDITIONS[condition?.index], condition?.isBinary]).toEqual([comparison, isBinary]);
});

test('a remainder is exact, and only a huge quotient or an extreme divisor is left to the host', () => {
  const LEFT = 12345;
  const rest = build({ params: [F64, F64], result: F64 }, (_, a, b) => remainder(a, b, f64(LEFT)));
  const values = [0.1, 0.3, -0.7, 1, 3, Math.PI, -1e6 - 0.1, 1e-5, 2 ** 31 + 0.5];
  for (const a of [0, -0, ...values]) for (const b of values) expect(rest(a, b)).toBe(a % b);
  expect([rest(1e300, 3), rest(1, 0), rest(1, Infinity), rest(NaN, 1)]).toEqual([LEFT, LEFT, LEFT, LEFT]);
});

test('fma rounds once', () => {
  const FAILED = 12345;
  const double = build({ params: [F64, F64, F64], result: F64 }, (_, a, b, c) => fmaDouble(a, b, c, ret(f64(FAILED))));
  expect(double(0.1, 10, -1)).toBe(2 ** -54);
  expect(double(1 + 2 ** -30, 1 - 2 ** -30, -1)).toBe(-(2 ** -60));
  expect(double(-0, 5, -0)).toBe(-0);
  expect(double(1e308, 10, -Infinity)).toBe(FAILED);

  // The product lies halfway between two floats, and a sum in doubles would lose the addend that breaks the tie.
  const float = build({ params: [F32, F32, F32], result: F32 }, (_, a, b, c) => fmaFloat(a, b, c));
  expect(float(4097, 4097, 2 ** -40)).toBe(4097 * 4097 + 1);
  expect(float(4097, 4097, -(2 ** -40))).toBe(4097 * 4097 - 1);
});
