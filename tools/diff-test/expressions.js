// Random expressions. Few of them throw, and most of those only in a later phase, so that the code after them runs.
import { PRIMITIVES } from './scope.js';
import { java, shrinkable } from './tree.js';

const words = (text) => text.split(' ');

const LITERALS = {
  int: words('1 0 1 2 3 5 7 -1 -2 31 32 33 127 128 255 -129 65535 65536 0x40000000 0x7fffffff 0x7ffffffe 0x80000000'),
  long: words('1L 0L 2L 7L -1L 63L 64L 0x80000000L 0xffffffffL 0x100000000L Long.MAX_VALUE Long.MIN_VALUE'),
  float: words('1f 0f -0f 2f 0.5f -2.5f 0.1f 16777217f 3e9f -1e19f 1e-45f Float.MAX_VALUE Float.NaN 1f/0 -1f/0'),
  double: words('1d 0d -0d 2d 0.5 -2.5 0.1 2147483647.5 9.3e18 -1e300 Double.MIN_VALUE Double.NaN 1d/0 -1d/0'),
  boolean: ['true', 'false'],
};

/** `#` and a letter stand for an operand. */
const OPERANDS = { I: 'int', J: 'long', F: 'float', D: 'double', Z: 'boolean', A: 'A', O: 'Object', S: 'String' };
const LIBRARY = {
  int: [
    ...['min', 'max', 'floorMod', 'addExact'].map((name) => `Math.${name}(#I, #I)`),
    ...['rotateLeft', 'rotateRight', 'compare', 'compareUnsigned'].map((name) => `Integer.${name}(#I, #I)`),
    ...['bitCount', 'numberOfLeadingZeros', 'numberOfTrailingZeros'].flatMap((f) => [
      `Integer.${f}(#I)`,
      `Long.${f}(#J)`,
    ]),
    ...words('Math.abs(#I) Math.round(#F) Integer.reverseBytes(#I) Float.floatToIntBits(#F) Long.signum(#J)'),
    ...words('Integer.valueOf(#I).intValue() #S.length() #S.hashCode() #S.indexOf(#I&127) #S.compareTo(#S)'),
    '(int) #S.charAt(#I & 3)',
    'Objects.checkIndex(#I & 7, 8 - phase / 3)',
    'Array.getLength(#[)',
    'Arrays.hashCode(#[)',
    'Arrays.mismatch(#[, #[)',
    '#O.getClass().getName().length()',
  ],
  long: [
    ...['min', 'max', 'multiplyHigh'].map((name) => `Math.${name}(#J, #J)`),
    ...['rotateLeft', 'rotateRight'].map((name) => `Long.${name}(#J, #I)`),
    ...words('Math.abs(#J) Math.round(#D) Double.doubleToLongBits(#D) Long.valueOf(#J).longValue()'),
  ],
  float: ['Math.min(#F, #F)', 'Math.max(#F, #F)', 'Math.abs(#F)', 'Float.intBitsToFloat(#I)'],
  double: [
    ...['sqrt', 'floor', 'ceil', 'rint', 'abs'].map((name) => `Math.${name}(#D)`),
    ...['Math.min(#D, #D)', 'Math.max(#D, #D)', 'Double.longBitsToDouble(#J)'],
  ],
  boolean: [
    ...words('B.class.isInstance(#O) Shape.class.isAssignableFrom(#O.getClass()) #O.getClass().isArray()'),
    ...words('#A.getClass().isInstance(#O) #S.equals(#S) #S.equals(#O) Double.isNaN(#D) Thread.holdsLock(#A)'),
    '#A.getClass() == B.class',
    '#O.getClass().getSuperclass() == A.class',
    'Arrays.equals(#[, #[)',
  ],
};

/** A primitive variable is a field of `A`, and a static one, under this name. */
export const fieldOf = (type) => `${type}Field`;

export function literal(s, type) {
  if (type === 'int' && s.random.oneIn(8)) return `(${s.random.below(2 ** 32) | 0})`;
  const text = s.random.pick(LITERALS[type]);
  return /[-/]/.test(text) ? `(${text})` : text;
}

function fill(s, pattern, size) {
  const parts = pattern.split(/#(.)/).map((part, at) => {
    if (at % 2 === 0) return part;
    return part === '[' ? array(s, 'int', size) : expression(s, OPERANDS[part], size);
  });
  return java`(${parts})`;
}

/** An index that is mostly within an array. They have at least four elements until the last phase. */
export function index(s, size = 1) {
  const counter = s.random.pick(s.counters)?.index;
  const rules = {
    maskedIndex: [12, () => java`${expression(s, 'int', size)} & 3`],
    constantIndex: [6, () => s.random.below(4)],
    counterIndex: [10, () => counter],
    offsetIndex: [3, () => counter && `${counter} + ${s.pick(1, -1, 'phase', 'p')}`],
    argumentIndex: [5, () => s.pick('p', 'phase')],
    farIndex: [1, () => 'far'],
    wildIndex: [1, () => java`phase < 2 ? 0 : ${expression(s, 'int', size)}`],
  };
  return s.choose(rules);
}

export function array(s, type, size) {
  const rules = {
    localArray: [12, () => s.variable(`${type}[]`)],
    staticArray: [4, () => `${type}Array`],
    constantArray: [2, () => (type === 'int' ? 'TABLE' : undefined)],
    fieldArray: [2, () => (type === 'int' ? java`${expression(s, 'A', size - 1)}.ints` : undefined)],
    row: [2, () => (type === 'int' ? java`grid[${index(s, size - 1)}]` : undefined)],
    castArray: [1, () => (type === 'int' ? `(o instanceof int[] ? (int[]) o : TABLE)` : undefined)],
    newArray: [1, () => (size > 0 ? newArray(s, type, size) : undefined)],
  };
  return s.choose(rules);
}

export function newArray(s, type, size) {
  const length = java`(${expression(s, 'int', size - 1)} & 7) + ${s.pick(4, 4, '8 - phase * 3')}`;
  const elements = () => [0, 1, 2, 3].flatMap(() => [stored(s, type, 0), ', ']);
  return s.pick(
    () => java`(new ${type}[${length}])`,
    () => java`(new ${type}[] {${elements()}})`,
    () => java`(new ${type}[2][${length}])[1]`,
    () => java`${array(s, type, 0)}.clone()`,
    () => java`Arrays.copyOf(${array(s, type, 0)}, ${length})`,
    () => java`((${type}[]) Array.newInstance(${type}.class, ${length}))`,
  )();
}

function element(s, type, size) {
  const bounded = s.counters.filter((counter) => counter.type === type);
  const counter = s.random.oneIn(3) ? undefined : s.random.pick(bounded);
  return counter ? `${counter.array}[${counter.index}]` : java`${array(s, type, size)}[${index(s, size)}]`;
}

const PLACES = {
  local: [10, (s, type) => s.variable(type, true)],
  field: [6, (s, type, size) => java`${expression(s, 'A', size)}.${fieldOf(type)}`],
  staticField: [2, (s, type) => fieldOf(type)],
  element: [6, element],
  subclassField: [
    1,
    (s, type) => (type === 'long' && s.random.oneIn(2) ? `((B) ${s.variable('A')}).extra` : undefined),
  ],
  lazyField: [1, (s, type) => (type === 'int' && s.random.oneIn(3) ? 'Lazy.value' : undefined)],
  volatileField: [1, (s, type) => (type === 'int' ? 'signal' : undefined)],
};

/** A variable of a primitive type, of any kind. */
export function place(s, type, size) {
  return s.choose(PLACES, type, size);
}

/** A value that can be assigned to a variable of that type. */
export function stored(s, type, size) {
  const computesIn = PRIMITIVES[type] ?? type;
  return computesIn === type ? expression(s, type, size) : java`(${type}) ${expression(s, computesIn, size)}`;
}

/** Joins two operands, and shrinks to either. */
function binary(left, operator, right) {
  return shrinkable(java`(${left} ${operator} ${right})`, left, right);
}

function conditional(s, type, size) {
  const [first, second] = [expression(s, type, size), expression(s, type, size)];
  return shrinkable(java`(${expression(s, 'boolean', size)} ? ${first} : ${second})`, first, second);
}

export function numericType(s) {
  const type = PRIMITIVES[s.primitive()];
  return type === 'boolean' ? 'int' : type;
}

const isIntegral = (type) => type === 'int' || type === 'long';

function division(s, type, size) {
  const divisor = s.pick(
    () => java`(${expression(s, type, size)}${isIntegral(type) ? ' | 1' : ''})`,
    () => s.pick(1, 2, 3, 8, 10, -1, -7, 0x7fffffff),
    () => s.pick('(phase - 2)', '(p + 1)'),
  )();
  return java`(${expression(s, type, size)} ${s.pick('/', '%')} ${divisor})`;
}

function staticCall(s, type, size) {
  const callee = s.random.pick(s.callees.filter(({ cost }) => s.method.cost + cost * s.repeats < 1500));
  if (!callee) return undefined;
  s.method.cost += callee.cost * s.repeats;
  const small = s.pick('p', 'p', s.random.below(4), s.random.pick(s.counters)?.index ?? 'phase');
  const args = ['long', 'A', 'Object'].map((parameter) => java`, ${expression(s, parameter, size - 1)}`);
  return java`((${type}) ${callee.name}(${small}${args}, ${array(s, 'int', size - 1)}))`;
}

function shapeCall(s, type, size) {
  if (!s.mayCallShapes) return undefined;
  s.method.cost += 5 * s.repeats;
  const receiver = expression(s, s.pick('A', 'Shape'), size);
  return java`((${type}) ${receiver}.${s.pick('area', 'edge')}(p, ${expression(s, 'A', size - 1)}))`;
}

/** Reads a variable whose values have that type. */
function read(s, type, size) {
  const declared = s.primitive(type);
  return java`${declared === type ? '(' : `((${type}) `}${place(s, declared, size)})`;
}

const library = (s, type, size) => fill(s, s.random.pick(LIBRARY[type]), size);
const operation = (operators) => (s, type, size) =>
  binary(expression(s, type, size), s.random.pick(operators), expression(s, type, size));
const ifIntegral = (make) => (s, type, size) => (isIntegral(type) ? make(s, type, size) : undefined);

const NUMBERS = {
  arithmetic: [10, operation(['+', '+', '-', '*'])],
  bitwise: [4, ifIntegral(operation(['&', '|', '^']))],
  shift: [
    3,
    ifIntegral((s, type, size) => {
      return java`(${expression(s, type, size)} ${s.pick('<<', '>>', '>>>')} ${expression(s, 'int', size)})`;
    }),
  ],
  division: [2, division],
  negation: [1, (s, type, size) => java`(${isIntegral(type) ? s.pick('-', '~') : '-'}${expression(s, type, size)})`],
  conversion: [
    4,
    (s, type, size) => {
      const through = s.pick('', '', '', '(byte) ', '(short) ', '(char) ');
      return java`((${type}) ${through}${expression(s, numericType(s), size)})`;
    },
  ],
  read: [12, read],
  increment: [1, (s, type, size) => java`(${place(s, type, size)}${s.pick('++', '--')})`],
  innerAssignment: [1, (s, type, size) => java`(${place(s, type, size)} = ${expression(s, type, size)})`],
  length: [1, (s, type, size) => java`((${type}) ${array(s, s.primitive(), size)}.length)`],
  conditional: [3, conditional],
  library: [3, library],
  staticCall: [3, staticCall],
  shapeCall: [3, shapeCall],
};

const ORDERS = ['<', '<=', '>', '>=', '==', '!='];

const CONDITIONS = {
  comparison: [
    8,
    (s, _, size) => {
      const type = numericType(s);
      return java`(${expression(s, type, size)} ${s.random.pick(ORDERS)} ${expression(s, type, size)})`;
    },
  ],
  phaseTest: [6, (s) => `(${s.pick('phase', 'phase', 'p')} ${s.random.pick(ORDERS)} ${s.random.below(4)})`],
  rareTest: [1, (s) => `(round % ${s.pick(37, 101, 113)} == 0 && round > 0)`],
  logic: [3, operation(['&&', '||', '&&', '||', '&', '|', '^', '=='])],
  not: [1, (s, type, size) => java`(!${expression(s, type, size)})`],
  typeTest: [
    3,
    (s, _, size) => {
      const target = s.pick('A', 'B', 'B', 'D', 'Shape', 'int[]', 'Object[]', 'Shape[]', 'Comparable');
      return java`(${expression(s, 'Object', size)} instanceof ${target})`;
    },
  ],
  identity: [
    2,
    (s, _, size) => fill(s, `${s.pick('#A', '#A.next')} ${s.pick('==', '!=')} ${s.pick('null', '#A')}`, size),
  ],
  read: [1, read],
  library: [1, library],
};

export function newObject(s, size) {
  const args = java`${expression(s, 'int', size)}, ${s.pick(
    () => 'a',
    () => expression(s, 'A', size),
  )()}`;
  return java`((A) new ${s.pick('A', 'A', 'B')}(${args}))`;
}

const REFERENCES = {
  A: {
    readLocal: [12, (s) => s.variable('A')],
    link: [4, (s, _, size) => java`${expression(s, 'A', size)}.next`],
    pool: [2, (s, _, size) => java`pool[${index(s, size)}]`],
    staticObject: [2, (s) => s.pick('shared', 'FIXED')],
    allocation: [2, (s, _, size) => newObject(s, size)],
    cast: [1, (s) => s.pick('((A) o)', 'A.class.cast(o)', '(o instanceof A ? (A) o : a)')],
    conditional: [1, conditional],
  },
  Object: {
    readLocal: [8, (s) => s.variable('Object')],
    widening: [5, (s, _, size) => java`((Object) ${expression(s, s.pick('A', 'A', 'Shape', 'String'), size)})`],
    anyField: [3, (s, _, size) => java`${expression(s, 'A', size)}.any`],
    arrayObject: [1, (s, _, size) => java`((Object) ${s.pick('pool', 'grid', array(s, s.primitive(), size))})`],
    conditional: [1, conditional],
  },
  Shape: {
    widening: [2, (s, _, size) => java`((Shape) ${expression(s, 'A', size)})`],
    shapes: [3, (s) => `shapes[${s.pick('phase', 'round & 1', 'round & phase')}]`],
    cast: [1, () => '((Shape) o)'],
  },
  String: {
    strings: [4, (s, _, size) => java`TEXTS[${index(s, size)}]`],
    builder: [1, (s, _, size) => fill(s, 'new StringBuilder(#S).append(#I).toString()', size)],
  },
};

const SIMPLEST = { A: 'a', Object: 'o', Shape: '((Shape) a)', String: '"text"' };

/** An expression of exactly that type, which needs no parentheses around it. `size` limits its depth. */
export function expression(s, type, size) {
  const isLeaf = size <= 0 || s.random.oneIn(6);
  if (type in REFERENCES) {
    const leaf = () => s.variable(type) ?? SIMPLEST[type];
    return shrinkable(isLeaf ? leaf() : s.choose(REFERENCES[type], type, size - 1), SIMPLEST[type]);
  }
  const changing = () => (type === 'boolean' ? '(h < 0)' : `((${type}) ${s.pick('h', 'q', 'round')})`);
  const leaf = () => (s.random.oneIn(4) ? literal(s, type) : (!s.random.oneIn(4) && s.variable(type)) || changing());
  const rules = type === 'boolean' ? CONDITIONS : NUMBERS;
  const featured = !isLeaf && type !== 'boolean' ? s.feature('values', 8) : undefined;
  if (featured) return shrinkable(java`((${type}) ${featured})`, LITERALS[type][0]);
  const isLiteralDull = type === 'boolean' && size >= 0;
  return shrinkable(isLeaf && !isLiteralDull ? leaf() : s.choose(rules, type, size - 1), LITERALS[type][0]);
}

/** A `long` that depends on the whole value, but not on the bits of a NaN. */
export function digest(type, value) {
  if (type === 'boolean') return java`(${value} ? 1 : 2)`;
  return type === 'float' || type === 'double' ? java`Double.doubleToLongBits(${value})` : value;
}
