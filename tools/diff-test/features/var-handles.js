// Var handles of every kind, in every access mode, from call sites whose types fit exactly, loosely or not at all.
import { array, expression, fieldOf, index, literal } from '../expressions.js';
import { PRIMITIVES } from '../scope.js';
import { commas, java, member, NAME } from '../tree.js';
import { BUFFERS, BYTES, edge } from './operands.js';
import { anyType, BOXES, caught, field, hash, narrowed, observe, seldom, valueOf, widened } from './values.js';

const LOOKUP = 'MethodHandles.lookup()';
const ordered = (...names) => names.flatMap((name) => [name, `${name}Acquire`, `${name}Release`]);

/** The methods of each sort of access, how many values they take, and their result if it is not the variable's. */
const ACCESSES = {
  get: { names: ['get', 'get', 'getVolatile', 'getAcquire', 'getOpaque'], values: 0 },
  set: { names: ['set', 'set', 'setVolatile', 'setRelease', 'setOpaque'], values: 1, result: 'void' },
  // Neither VM lets a weak one fail for no reason, on a machine that has an instruction to compare and swap.
  test: {
    names: ['compareAndSet', 'weakCompareAndSetPlain', ...ordered('weakCompareAndSet')],
    values: 2,
    result: 'boolean',
  },
  exchange: { names: ordered('compareAndExchange'), values: 2 },
  swap: { names: ordered('getAndSet'), values: 1 },
  add: { names: ordered('getAndAdd'), values: 1 },
  bitwise: { names: ordered('getAndBitwiseOr', 'getAndBitwiseAnd', 'getAndBitwiseXor'), values: 1 },
};

function accessesOf(type) {
  const common = ['get', 'set', 'test', 'exchange', 'swap'];
  if (!(type in PRIMITIVES)) return common;
  const isFloating = type === 'float' || type === 'double';
  return [...common, ...(type === 'boolean' ? [] : ['add', 'add']), ...(isFloating ? [] : ['bitwise'])];
}

const SIZES = { short: 2, char: 2, int: 4, long: 8, float: 4, double: 8 };
const SEGMENT = member('SEGMENT', 'static final MemorySegment SEGMENT = MemorySegment.ofArray(new long[12]);');

/** Bytes that are seen as wider values. */
function view(s, create, bytes, { isAtomic, isLong = false }) {
  const type = s.pick('int', 'long', ...Object.keys(SIZES));
  const offset = isAtomic ? java`(${edge(s)} * 3 & (phase < 3 ? -${SIZES[type]} : -1))` : java`(${edge(s)})`;
  const atomics = SIZES[type] === 2 ? ['get', 'set'] : accessesOf(type).filter((name) => name !== 'add');
  return {
    type,
    create: create(type, `ByteOrder.${s.pick('BIG', 'LITTLE')}_ENDIAN`),
    coordinates: [bytes, isLong ? java`(long) ${offset}` : offset],
    accesses: isAtomic ? [...atomics, ...(type === 'int' || type === 'long' ? ['add'] : [])] : ['get', 'set'],
    isPlain: !isAtomic,
    showsBits: true,
  };
}

/** Each gives a `type`, how to `create` the handle, and `coordinates`. `plain` is the same variable with no handle. */
const VARIABLES = {
  fieldHandle: [
    6,
    (s) => {
      const primitive = s.primitive();
      const own = [primitive, fieldOf(primitive)];
      const [type, name] = s.pick(own, own, own, ['A', 'next'], ['Object', 'any']);
      const owner = s.random.oneIn(3) ? expression(s, 'A', 1) : s.variable('A');
      const create = `${LOOKUP}.findVarHandle(A.class, "${name}", ${type}.class)`;
      return { type, create, coordinates: [owner], plain: `${s.variable('A')}.${name}` };
    },
  ],
  staticHandle: [
    3,
    (s) => {
      const primitive = s.primitive();
      const own = [primitive, NAME, fieldOf(primitive)];
      const [type, owner, name] = s.pick(own, own, ['A', NAME, 'shared'], ['int', 'Lazy', 'value']);
      const create = `${LOOKUP}.findStaticVarHandle(${owner}.class, "${name}", ${type}.class)`;
      return { type, create, coordinates: [], plain: `${owner}.${name}` };
    },
  ],
  elementHandle: [
    4,
    (s) => {
      const type = s.pick(s.primitive(), s.primitive(), 'A');
      const elements = type === 'A' ? 'pool' : array(s, type, 1);
      const create = `MethodHandles.arrayElementVarHandle(${type === 'A' ? s.pick('A', 'Object') : type}[].class)`;
      const plain = `${type === 'A' ? 'pool' : `${type}Array`}[p & 3]`;
      return { type, create, coordinates: [elements, java`(${index(s)})`], plain };
    },
  ],
  arrayView: [
    2,
    (s) =>
      view(s, (type, order) => `MethodHandles.byteArrayViewVarHandle(${type}[].class, ${order})`, BYTES, {
        isAtomic: false,
      }),
  ],
  bufferView: [
    3,
    (s) => {
      const isAtomic = s.random.oneIn(2);
      const buffer = java`${BUFFERS}[${isAtomic ? s.pick(0, 'phase / 3') : s.pick(1, 'round & 1', 'phase')}]`;
      const create = (type, order) => `MethodHandles.byteBufferViewVarHandle(${type}[].class, ${order})`;
      return view(s, create, buffer, { isAtomic });
    },
  ],
  segmentView: [
    1,
    (s) => {
      const create = (type, order) => `ValueLayout.JAVA_${type.toUpperCase()}.withOrder(${order}).varHandle()`;
      return s.style.release < 22 ? undefined : view(s, create, SEGMENT, { isAtomic: true, isLong: true });
    },
  ],
};

/** The compiler can fold a handle only if it is a constant. */
function handleFor(s, { create }) {
  const constant = (value) => field(s, 'static final', 'VarHandle', value);
  const exact = `${create}.withInvokeExactBehavior()`;
  return s.pick(
    () => constant(create),
    () => constant(create),
    () => field(s, 'static', 'VarHandle', create),
    () => java`(phase < 3 || round % 8 != 0 ? ${constant(create)} : ${constant(exact)})`,
  )();
}

/** The bits of a NaN that arithmetic makes are not specified, so none is compared or laid out as bytes. */
function operands(s, variable, count, typeOf) {
  const { type, plain, showsBits } = variable;
  const isFloating = type === 'float' || type === 'double';
  const steady = () => (isFloating ? java`((${type}) ${expression(s, 'int', 1)})` : valueOf(s, typeOf(type), 1));
  const value = showsBits ? steady() : valueOf(s, typeOf(type), 1);
  if (count < 2) return count === 0 ? [] : [value];
  if (plain && !s.random.oneIn(3) && !isFloating) return [plain, value];
  if (plain && isFloating) return [`(${plain} == ${plain} ? ${plain} : 0)`, value];
  // Boxes are compared by identity.
  return [type in PRIMITIVES ? `((${type}) ${type === 'boolean' ? literal(s, type) : 0})` : 'a', value];
}

function access(s, { isWrong = false } = {}) {
  const variable = s.choose(VARIABLES);
  const { type, accesses = accessesOf(type), isPlain } = variable;
  const { names, values, result } = ACCESSES[s.random.pick(isWrong ? Object.keys(ACCESSES) : accesses)];
  const isLoose = s.random.oneIn(4) && type in PRIMITIVES;
  const typeOf = (exact) => (isWrong && s.random.oneIn(3) ? anyType(s) : isLoose ? narrowed(s, exact) : exact);
  const args = [...variable.coordinates, ...operands(s, variable, values, typeOf)];
  if (isLoose && args.length > 0 && s.random.oneIn(3)) args.push(java`(Object) ${args.pop()}`);
  if (isWrong && s.random.oneIn(4)) args.splice(s.random.below(args.length), 1);
  const call = java`${handleFor(s, variable)}.${isPlain && !isWrong ? names[0] : s.random.pick(names)}(${commas(args)})`;
  const cast = isWrong ? s.pick(anyType(s), BOXES[type] ?? type) : s.pick(type, type, widened(s, type));
  return { call, value: result === 'void' ? undefined : result ? call : java`(${cast}) ${call}`, variable };
}

/** A plain read on each side shows whether the compiler knows that the handle may change the variable. */
function statement(s, options) {
  const { call, value, variable } = access(s, options);
  const use = value && s.random.oneIn(2) ? observe(value) : java`${call};`;
  const check = () => (variable.plain && s.random.oneIn(2) ? observe(variable.plain) : '');
  return java`${check()}\n${use}\n${check()}`;
}

export const varHandles = {
  values: {
    varHandle: [
      6,
      (s) => {
        const { value } = access(s);
        return value && hash(value);
      },
    ],
  },
  statements: {
    varHandle: [8, (s) => (s.random.oneIn(3) ? caught(s, statement(s)) : statement(s))],
    wrongVarHandle: [
      2,
      (s) => (s.repeats > 8 ? undefined : java`if (${seldom(s)}) ${caught(s, statement(s, { isWrong: true }))}`),
    ],
    fence: [1, (s) => `VarHandle.${s.pick('full', 'acquire', 'release', 'loadLoad', 'storeStore')}Fence();`],
  },
};
