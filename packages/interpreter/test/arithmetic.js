// The arithmetic of JVMS 6.5 in JavaScript, as an oracle for every tier.
import { Opcode, OPCODES } from '@tazza/classfile';
import { PREFIXES, STATIC, type } from './fake-vm.js';

const FLOATS = [0, -0, 1, -1.5, 2.5, 0.1, 7, 2 ** 31, -(2 ** 31) - 300, 2 ** 63, 1e-45, 3e38, Infinity, -Infinity, NaN];

/** The operands to try, by type letter. */
const OPERANDS = {
  I: [0, 1, -1, 2, 7, -7, 31, 32, 65, 0x80, 0x18000, 2 ** 24 + 1, 2 ** 31 - 1, -(2 ** 31)],
  J: [0n, 1n, -1n, 7n, -7n, 2n ** 31n, 2n ** 32n + 5n, 2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 63n)],
  F: FLOATS.map(Math.fround),
  D: [...FLOATS, 5e-324, 1e308, 2 ** 31 - 0.5],
};

const isIntegral = (letter) => letter === 'I' || letter === 'J';
const bitsOf = (letter) => (letter === 'I' ? 32 : 64);

const OPERATIONS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => (b === 0n ? 'ArithmeticException' : a / b),
  rem: (a, b) => (b === 0n ? 'ArithmeticException' : a % b),
  neg: (a) => -a,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shl: (a, b, bits) => a << (b & BigInt(bits - 1)),
  shr: (a, b, bits) => a >> (b & BigInt(bits - 1)),
  ushr: (a, b, bits) => BigInt.asUintN(bits, a) >> (b & BigInt(bits - 1)),
  cmp: (a, b) => BigInt(a > b) - BigInt(a < b),
  cmpl: (a, b) => (a > b ? 1n : a === b ? 0n : -1n),
  cmpg: (a, b) => (a < b ? -1n : a === b ? 0n : 1n),
  '2b': (a) => BigInt.asIntN(8, a),
  '2c': (a) => BigInt.asUintN(16, a),
  '2s': (a) => BigInt.asIntN(16, a),
};

/** An integer wraps, and a floating-point number saturates. */
function convert(value, letter) {
  if (typeof value === 'string') return value;
  if (!isIntegral(letter)) return letter === 'F' ? Math.fround(Number(value)) : Number(value);
  const limit = 2n ** BigInt(bitsOf(letter) - 1);
  let whole = value;
  if (typeof value === 'number')
    whole = value >= limit ? limit - 1n : value <= -limit ? -limit : Math.trunc(value) || 0;
  const wrapped = BigInt.asIntN(bitsOf(letter), BigInt(whole));
  return letter === 'I' ? Number(wrapped) : wrapped;
}

/** For each instruction, lists of operands and the result of each. */
export const INSTRUCTIONS = OPCODES.slice(Opcode.iadd, Opcode.dcmpg + 1)
  .filter(({ mnemonic }) => mnemonic !== 'iinc')
  .map(({ mnemonic, pops, pushes }) => {
    const [first, second] = pops;
    const operands = OPERANDS[first].flatMap((a) => (second ? OPERANDS[second].map((b) => [a, b]) : [[a]]));
    const operation = OPERATIONS[mnemonic.slice(1)] ?? ((a) => a);
    const results = operands.map((values) => {
      const [a, b] = isIntegral(first) ? values.map(BigInt) : values;
      return convert(operation(a, b, bitsOf(first)), pushes);
    });
    return { mnemonic, pops, pushes, operands, results };
  });

/** A class with a static method for each instruction, named after it. */
export function arithmeticClass() {
  const writer = type('Arithmetic');
  for (const { mnemonic, pops, pushes } of INSTRUCTIONS) {
    writer.method(STATIC, mnemonic, `(${pops})${pushes}`, (code) => {
      code.local(`${PREFIXES[pops[0]]}load`, 0);
      if (pops[1]) code.local(`${PREFIXES[pops[1]]}load`, 'JD'.includes(pops[0]) ? 2 : 1);
      code.op(mnemonic, `${PREFIXES[pushes]}return`);
    });
  }
  return writer;
}
