// Method handles: direct ones of every kind, trees of combinators, and each way to call them.
import { fieldOf, literal } from '../expressions.js';
import { PRIMITIVES } from '../scope.js';
import { commas, java, NAME, shrinkable } from '../tree.js';
import {
  anyType,
  caught,
  field,
  hash,
  method,
  narrowed,
  observe,
  seldom,
  several,
  valueOf,
  widened,
} from './values.js';

const LOOKUP = 'MethodHandles.lookup()';
const classes = (types) => commas(types.map((type) => `${type}.class`));
const typeOf = (result, parameters) => java`MethodType.methodType(${classes([result, ...parameters])})`;
const combine = (name, ...args) => java`MethodHandles.${name}(${commas(args)})`;
const unlessVoid = (type) => (type === 'void' ? [] : [type]);

function constant(s, type) {
  if (type in PRIMITIVES) return `(${type}) ${literal(s, PRIMITIVES[type])}`;
  return type === 'A' || type === 'Object' ? '(Object) FIXED' : '(Object) null';
}

/** Each gives a handle of exactly that type. `inner` makes another, of any type. */
const COMBINATORS = {
  dropArguments: (s, result, types, inner) =>
    types[0] && combine('dropArguments', inner(result, types.slice(1)), 0, classes([types[0]])),
  insertArguments: (s, result, types, inner) => {
    const extra = anyType(s);
    return combine('insertArguments', inner(result, [...types, extra]), types.length, constant(s, extra));
  },
  filterArguments: (s, result, [first, ...rest], inner) => {
    const through = anyType(s);
    return first && combine('filterArguments', inner(result, [through, ...rest]), 0, inner(through, [first]));
  },
  filterReturnValue: (s, result, types, inner) => {
    const through = s.pick(anyType(s), anyType(s), 'void');
    return combine('filterReturnValue', inner(through, types), inner(result, unlessVoid(through)));
  },
  foldArguments: (s, result, types, inner) => {
    const through = s.pick(anyType(s), 'void');
    return combine('foldArguments', inner(result, [...unlessVoid(through), ...types]), inner(through, types));
  },
  collectArguments: (s, result, types, inner) => {
    const through = anyType(s);
    return combine(
      'collectArguments',
      inner(result, [through, ...types.slice(2)]),
      0,
      inner(through, types.slice(0, 2)),
    );
  },
  permuteArguments: (s, result, types, inner) => {
    const order = several(types.length, () => s.random.below(types.length));
    const target = inner(
      result,
      order.map((at) => types[at]),
    );
    return combine('permuteArguments', target, typeOf(result, types), ...order);
  },
  guardWithTest: (s, result, types, inner) =>
    combine('guardWithTest', inner('boolean', types), inner(result, types), inner(result, types)),
  catchException: (s, result, types, inner) => {
    const handler = combine('dropArguments', inner(result, types), 0, 'RuntimeException.class');
    return combine('catchException', inner(result, types), 'RuntimeException.class', handler);
  },
  tryFinally: (s, result, types, inner) => {
    const cleanUp = combine('dropArguments', inner(result, unlessVoid(result)), 0, 'Throwable.class');
    return combine('tryFinally', inner(result, types), cleanUp);
  },
  countedLoop: (s, result, types, inner) => {
    const count = combine('constant', 'int.class', s.pick(0, 1, 3));
    return combine('countedLoop', count, inner(result, types), inner(result, [...unlessVoid(result), 'int', ...types]));
  },
  iteratedLoop: (s, result, types, inner) => {
    const iterator = java`${LOOKUP}.findVirtual(Iterable.class, "iterator", ${typeOf('Iterator', [])}).bindTo(List.of(1, "two"))`;
    const body = inner(result, [...unlessVoid(result), 'Object', ...types]);
    return combine('iteratedLoop', iterator, inner(result, types), body);
  },
  tableSwitch: (s, result, types, inner) =>
    types[0] === 'int' ? combine('tableSwitch', ...several(3, () => inner(result, types))) : undefined,
  asType: (s, result, types, inner) => {
    const from = result === 'void' ? anyType(s) : s.pick('void', narrowed(s, result), narrowed(s, result));
    const target = inner(
      from,
      types.map((type) => s.pick(type, widened(s, type))),
    );
    return java`${target}.asType(${typeOf(result, types)})`;
  },
  explicitCastArguments: (s, result, types, inner) => {
    const other = (type) => (type in PRIMITIVES ? s.pick(...Object.keys(PRIMITIVES)) : type);
    return combine('explicitCastArguments', inner(other(result), types.map(other)), typeOf(result, types));
  },
  spreader: (s, result, types, inner) => {
    const spread = java`${inner(result, types)}.asSpreader(Object[].class, ${types.length})`;
    const collect = s.pick(`asCollector(Object[].class, ${types.length})`, 'asVarargsCollector(Object[].class)');
    return java`${spread}.${collect}.asType(${typeOf(result, types)})`;
  },
  invoker: (s, result, types, inner) =>
    java`${combine(s.pick('invoker', 'exactInvoker'), typeOf(result, types))}.bindTo(${inner(result, types)})`,
  callSite: (s, result, types, inner) =>
    java`new ${s.pick('Mutable', 'Volatile', 'Constant')}CallSite(${inner(result, types)}).dynamicInvoker()`,
  constant: (s, result, types) => {
    if (result === 'void') return combine('empty', typeOf(result, types));
    const value = combine('constant', classes([result]), constant(s, result));
    return types.length === 0 ? value : combine('dropArguments', value, 0, classes(types));
  },
};

const RULES = Object.fromEntries(Object.entries(COMBINATORS).map(([name, make]) => [name, [1, make]]));

function handle(s, result, types, depth) {
  const name = method(s, result, types);
  const direct = java`${LOOKUP}.findStatic(${NAME}.class, "${name}", ${typeOf(result, types)})`;
  if (depth === 0) return direct;
  const inner = (...type) => handle(s, ...type, s.random.oneIn(3) ? depth - 1 : 0);
  return shrinkable(s.choose(RULES, result, types, inner), direct);
}

/** A handle for a member that the program also uses without one, as its source, result and parameters. */
function memberHandle(s) {
  const type = s.primitive();
  const variable = (owner) => `${owner}.class, "${fieldOf(type)}", ${type}.class`;
  const shape = (owner, name) => java`findVirtual(${owner}.class, "${name}", ${typeOf('long', ['int', 'A'])})`;
  const found = [
    [`findGetter(${variable('A')})`, type, ['A']],
    [`findSetter(${variable('A')})`, 'void', ['A', type]],
    [`findStaticGetter(${variable(NAME)})`, type, []],
    [`findStaticSetter(${variable(NAME)})`, 'void', [type]],
    [`unreflectSetter(A.class.getDeclaredField("${fieldOf(type)}"))`, 'void', ['A', type]],
    [java`findVirtual(Object.class, "equals", ${typeOf('boolean', ['Object'])})`, 'boolean', ['Object', 'Object']],
    [
      java`findVirtual(Class.class, "isInstance", ${typeOf('boolean', ['Object'])}).bindTo(B.class)`,
      'boolean',
      ['Object'],
    ],
    ['findStaticGetter(Lazy.class, "value", int.class)', 'int', []],
    [`findVarHandle(${variable('A')}).toMethodHandle(VarHandle.AccessMode.GET_AND_SET)`, type, ['A', type]],
    [java`findConstructor(A.class, ${typeOf('void', ['int', 'A'])})`, 'A', ['int', 'A']],
    [java`findVirtual(String.class, "concat", ${typeOf('String', ['String'])})`, 'String', ['String', 'String']],
    [java`findStatic(Math.class, "max", ${typeOf('double', ['double', 'double'])})`, 'double', ['double', 'double']],
  ];
  if (s.mayCallShapes) {
    s.method.cost += 5 * s.repeats;
    // The first argument of a shape's method must be small.
    const bound = (finder) => java`MethodHandles.insertArguments(${LOOKUP}.${finder}, 1, 2)`;
    const [owner, name] = [s.pick('A', 'Shape'), s.pick('area', 'edge')];
    if (s.random.oneIn(3)) return [bound(shape(owner, name)), 'long', [owner, 'A']];
  }
  if (s.random.oneIn(6)) {
    const [name, ...signature] = s.pick(['Getter', type, ['int']], ['Setter', 'void', ['int', type]]);
    const masked = java`MethodHandles.insertArguments(${LOOKUP}.findStatic(Math.class, "floorMod", ${typeOf('int', ['int', 'int'])}), 1, 9)`;
    return [
      combine('filterArguments', `MethodHandles.arrayElement${name}(${type}[].class).bindTo(${type}Array)`, 0, masked),
      ...signature,
    ];
  }
  const [finder, ...signature] = s.random.pick(found);
  return [java`${LOOKUP}.${finder}`, ...signature];
}

function anyHandle(s) {
  if (s.random.oneIn(3)) return memberHandle(s);
  const [result, types] = [s.random.oneIn(6) ? 'void' : anyType(s), several(s.random.below(4), () => anyType(s))];
  return [handle(s, result, types, s.pick(0, 1, 1, 2)), result, types];
}

/** The compiler can fold a handle only if it is a constant. `before` may change it. */
function hold(s, source, result, types) {
  const fixed = (value) => field(s, 'static final', 'MethodHandle', value);
  const other = () => fixed(handle(s, result, types, 0));
  return s.pick(
    () => ({ held: fixed(source) }),
    () => ({ held: fixed(source) }),
    () => ({ held: field(s, 'static', 'MethodHandle', source) }),
    () => ({ held: java`(${s.pick('phase < 2', 'round % 2 == 0')} ? ${fixed(source)} : ${other()})` }),
    () => {
      const site = field(s, 'static final', 'CallSite', java`new MutableCallSite(${source})`);
      const before = java`if (round == ${s.pick(90, 170)}) ${site}.setTarget(${other()});\n`;
      return { held: fixed(java`${site}.dynamicInvoker()`), before };
    },
  )();
}

/** `way` is `exact`, `loose` or `wrong`. */
function invocation(s, way) {
  s.method.cost += 5 * s.repeats;
  const [source, result, types] = anyHandle(s);
  const { held, before = '' } = hold(s, source, result, types);
  const sometimes = (type, make) => (way !== 'exact' && s.random.oneIn(2) ? make(s, type) : type);
  const args = types.map((type) => valueOf(s, sometimes(type, way === 'wrong' ? anyType : narrowed), 1));
  if (way === 'wrong' && s.random.oneIn(4)) args.pop();
  const cast = sometimes(result, () =>
    s.pick('void', way === 'wrong' || result === 'void' ? anyType(s) : widened(s, result)),
  );
  if (way === 'loose' && s.repeats <= 8 && s.random.oneIn(8))
    return { before, value: java`${held}.invokeWithArguments(new Object[] {${commas(args)}})` };
  const name = { exact: s.pick('invokeExact', 'invokeExact', 'invoke'), loose: 'invoke' }[way];
  const call = java`${held}.${name ?? s.pick('invokeExact', 'invoke')}(${commas(args)})`;
  return cast === 'void' ? { before, call } : { before, value: java`(${cast}) ${call}` };
}

function statement(s, way) {
  const { before, call, value } = invocation(s, way);
  return java`${before}${value ? observe(value) : java`${call};`}`;
}

/** Core reflection is built on method handles. */
function reflection(s) {
  const [result, types] = [s.pick(anyType(s), 'void'), several(s.random.below(4), () => anyType(s))];
  const named = commas([java`"${method(s, result, types)}"`, ...types.map((type) => `${type}.class`)]);
  const target = field(
    s,
    s.pick('static final', 'static'),
    'java.lang.reflect.Method',
    java`${NAME}.class.getDeclaredMethod(${named})`,
  );
  const args = commas(types.map((type) => valueOf(s, s.pick(type, narrowed(s, type)), 1)));
  const name = s.freshName('e');
  return java`try {\n${observe(java`${target}.invoke(null, new Object[] {${args}})`)}
    } catch (ReflectiveOperationException ${name}) {\n${observe(`${name}.getCause()`)}\n}`;
}

export const methodHandles = {
  values: {
    methodHandle: [
      4,
      (s) => {
        const { value } = invocation(s, s.pick('exact', 'loose'));
        return value && hash(value);
      },
    ],
  },
  statements: {
    exactHandle: [4, (s) => statement(s, 'exact')],
    looseHandle: [3, (s) => caught(s, statement(s, 'loose'))],
    reflection: [1, reflection],
    wrongHandle: [1, (s) => (s.repeats > 8 ? undefined : java`if (${seldom(s)}) ${caught(s, statement(s, 'wrong'))}`)],
  },
};
