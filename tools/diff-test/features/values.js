// What the features share: values of any type, their digests, and static methods that have a given signature.
import { expression, stored } from '../expressions.js';
import { PRIMITIVES } from '../scope.js';
import { block } from '../statements.js';
import { commas, java, member, shrinkable } from '../tree.js';

export const BOXES = {
  int: 'Integer',
  long: 'Long',
  float: 'Float',
  double: 'Double',
  boolean: 'Boolean',
  byte: 'Byte',
  short: 'Short',
  char: 'Character',
};

const WIDTHS = ['byte', 'short', 'int', 'long', 'float', 'double'];

/** The other primitive types that one widens to (JLS 5.1.2). */
function widerThan(type) {
  if (type === 'char') return WIDTHS.slice(2);
  return WIDTHS.includes(type) ? WIDTHS.slice(WIDTHS.indexOf(type) + 1) : [];
}

/** A type that holds every value of this one, by widening or boxing. */
export function widened(s, type) {
  return s.pick('Object', BOXES[type] ?? type, ...widerThan(type).slice(-2), ...widerThan(type).slice(0, 1));
}

/** A type whose every value converts to this one, by widening or unboxing. */
export function narrowed(s, type) {
  if (type === 'Object') return s.pick('A', 'String', 'int', 'Long');
  const narrower = Object.keys(BOXES).filter((other) => widerThan(other).includes(type));
  const chosen = s.pick(type, ...narrower);
  return s.random.oneIn(2) ? chosen : (BOXES[chosen] ?? chosen);
}

export const anyType = (s) => s.pick(s.primitive(), s.primitive(), s.pick(...Object.keys(BOXES)), 'A', 'Object');
export const several = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** An expression of exactly that type, which may be a box. */
export function valueOf(s, type, size) {
  const unboxed = Object.keys(BOXES).find((primitive) => BOXES[primitive] === type);
  return java`(${unboxed ? `(${type}) ` : ''}${stored(s, unboxed ?? type, size)})`;
}

const HASH = member(
  'hash',
  `static long hash(long value) { return value; }
  static long hash(double value) { return Double.doubleToLongBits(value) * 0x10001 >> 7; }
  static long hash(boolean value) { return value ? 1 : 2; }
  static long hash(Object value) {
    if (value == null) return -1;
    if (value instanceof A object) return object.intField;
    if (value instanceof Number || value instanceof String || value instanceof Boolean || value instanceof Character)
      return value.hashCode();
    if (value instanceof Object[] array) return array.length;
    if (value.getClass().isArray()) return Arrays.deepHashCode(new Object[] {value});
    return (value instanceof Class<?> type ? type : value.getClass()).getName().hashCode();
  }`,
);

/** A `long` for a value of any type, which depends on no address. */
export const hash = (value) => java`${HASH}(${value})`;
export const observe = (value) => java`h = h * 31 + ${hash(value)};`;

/** The statement, after which the method goes on whatever it throws. */
export function caught(s, statement) {
  const name = s.freshName('e');
  return java`try {\n${statement}\n} catch (RuntimeException ${name}) {\nh += code(${name});\n}`;
}

/** A condition that holds in few rounds, for what is dear. Compiled code may or may not have seen it hold. */
export const seldom = (s) => s.pick('round % 16 == 3', 'round % 16 == 3', 'phase > 1 && round % 8 == 1');

/** A static field. Its value may throw checked exceptions. */
export function field(s, modifiers, type, value) {
  const name = s.memberName('H');
  return member(
    name,
    java`${modifiers} ${type} ${name};\nstatic {\ntry {\n${name} = ${value};
    } catch (Exception e) {\nthrow new AssertionError(e);\n}\n}`,
  );
}

/** Statements that give code in a new method the variables that it expects, made from `inputs`, and use them. */
export function prologue(outer, inputs, statements) {
  const variables = Object.entries({ p: 'int', q: 'long', a: 'A', o: 'Object', ints: 'int[]' });
  const s = outer.newMethod({
    variables: variables.map(([name, type]) => ({ name, type, isReadOnly: name === 'p' })),
    counters: [],
    jumps: [],
    callees: [],
    mayCallShapes: false,
    isProtected: false,
    features: [],
    depth: 3,
    repeats: 40,
  });
  const first = (type, otherwise) => inputs.find((input) => input.type === type)?.name ?? otherwise;
  const source = java`long h = 1;\n${inputs.map(({ name }) => java`${observe(name)}\n`)}
    long q = h; int p = (int) h & 3; A a = ${first('A', 'FIXED')}; Object o = ${first('Object', 'a')}; int[] ints = TABLE;
    ${block(s, statements)}`;
  return { s, source };
}

/** Gives `{ name, type }` for each type, and the text that declares them as parameters. */
export function parametersOf(types, prefix = 'x') {
  const inputs = types.map((type, at) => ({ name: `${prefix}${at}`, type }));
  return { inputs, declared: commas(inputs.map(({ name, type }) => `${type} ${name}`)) };
}

/** The name of a new static method of that type, whose result depends on every argument. */
export function method(outer, result, parameters) {
  const name = outer.memberName('f');
  const { inputs, declared } = parametersOf(parameters);
  const { s, source } = prologue(outer, inputs, 0);
  const risk = s.random.oneIn(6) ? shrinkable('if (phase > 0 && round % 4 == 0) h += risk((int) h);\n', '') : '';
  const endings = {
    void: () => 'sum += h;',
    boolean: () => java`return (h & 4) == 0 ^ ${expression(s, 'boolean', 1)};`,
    number: () => java`return (${result}) (h + ${expression(s, PRIMITIVES[result], 1)});`,
    other: () => java`sum += h;\nreturn ${valueOf(s, result, 1)};`,
  };
  const ending = (endings[result] ?? endings[result in PRIMITIVES ? 'number' : 'other'])();
  return member(name, java`static ${result} ${name}(${declared}) {\n${source}${risk}${ending}\n}`);
}
