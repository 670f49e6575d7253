// Operands for the class library: sound at first, and at the edges or beyond them in later phases.
import { array, expression } from '../expressions.js';
import { java, member, shrinkable } from '../tree.js';

const table = (type, name, ...values) => member(name, java`static final ${type}[] ${name} = {${values}};`);

const EDGES = table('int', 'EDGES', '0, -1, 16, 17, 31, 33, 48, 64, 95, 96, 97, 1, 80, -96, 0x7fffffff, 0x80000000');

export const BYTES = member(
  'BYTES',
  `static final byte[] BYTES = new byte[96];
  static {\nfor (int i = 0; i < 96; i++) BYTES[i] = (byte) (i < 40 ? 48 + i : i * 37);\n}`,
);
export const CHARS = member(
  'CHARS',
  `static final char[] CHARS = new char[96];
  static {\nfor (int i = 0; i < 96; i++) CHARS[i] = (char) (i < 40 ? 200 + i : i * i);\n}`,
);
/** Outside the heap, inside it, a part, and one that may only be read. */
export const BUFFERS = table(
  'ByteBuffer',
  'BUFFERS',
  'ByteBuffer.allocateDirect(104).alignedSlice(8).slice(0, 96), ',
  java`ByteBuffer.wrap(${BYTES}), ByteBuffer.wrap(${BYTES}).slice(3, 70), ByteBuffer.wrap(${BYTES}).asReadOnlyBuffer()`,
);

const STRINGS = table(
  'String',
  'STRINGS',
  '"0123456789abcdef".repeat(3) + "!", "0123456789abcdef".repeat(3) + "?", "caf\\u00e9 au lait \\u00ff".repeat(4), ',
  '"0123456789abcdef".repeat(2) + "\\u20ac\\ud83d\\ude00 0123456789abcdef", "ef01", "", "\\ud800", null',
);
const CLASSES = table(
  'Class<?>',
  'CLASSES',
  'A.class, B.class, Shape.class, int[].class, Object[].class, int.class, void.class, null',
);
const NUMBERS = table(
  'BigInteger',
  'NUMBERS',
  'BigInteger.valueOf(7).pow(300), BigInteger.ONE.shiftLeft(256).subtract(BigInteger.ONE), BigInteger.valueOf(-3).pow(41), ',
  'BigInteger.TEN.pow(30).add(BigInteger.ONE), BigInteger.ONE.shiftLeft(64), BigInteger.ONE, BigInteger.ZERO, null',
);

const varying = (s) => java`(${expression(s, 'int', 0)} + round)`;
const WILD = 'phase > 1 && round % 3 == 0';

/** An index or a length, below 16 until it is wild. */
export function edge(s) {
  const tame = java`(${varying(s)} & 15)`;
  return s.pick(
    () => s.pick(0, 1, 8, 15),
    () => tame,
    () => shrinkable(java`(${WILD} ? ${EDGES}[${varying(s)} & 15] : ${tame})`, tame),
    () => shrinkable(java`(${WILD} ? ${EDGES}[round / 3 & 15] : ${tame})`, tame),
  )();
}

/** One of the first four of a table, until it is wild. */
const oneOf = (items) => (s) => java`${items}[${varying(s)} & (${WILD} ? 7 : 3)]`;
const orNull = (s, value) => (s.random.oneIn(3) ? java`(phase > 2 && round % 7 == 0 ? null : ${value})` : value);
const typed = (type) => (s) => expression(s, type, 1);

const OPERANDS = {
  I: typed('int'),
  J: typed('long'),
  F: typed('float'),
  D: typed('double'),
  A: typed('A'),
  O: typed('Object'),
  '[': (s) => array(s, 'int', 1),
  n: edge,
  // The end of a range, or the length of what is to be made.
  m: (s) => java`(${edge(s)} % 100 + 16 + (round & 15))`,
  b: (s) => orNull(s, BYTES),
  c: (s) => orNull(s, CHARS),
  U: (s) => java`${BUFFERS}[${s.pick(0, 1, 'round & 1', 'round & phase')}]`,
  S: oneOf(STRINGS),
  N: oneOf(NUMBERS),
  C: (s) => (s.random.oneIn(2) ? oneOf(CLASSES)(s) : `${s.pick('A', 'B', 'Shape', 'int[]', 'Object', 'int')}.class`),
};

/** Puts an operand in the place of each `#` and letter. */
export function withOperands(s, pattern) {
  return java`${pattern.split(/#(.)/).map((part, at) => (at % 2 === 0 ? part : OPERANDS[part](s)))}`;
}
