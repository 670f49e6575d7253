// What javac makes with invokedynamic: lambdas, method references and concatenations.
import { expression } from '../expressions.js';
import { commas, java, member, NAME, shrinkable } from '../tree.js';
import { withOperands } from './operands.js';
import { anyType, BOXES, hash, method, observe, parametersOf, prologue, several, valueOf, widened } from './values.js';

const OPERATION = member(
  'Operation',
  'interface Operation {\nlong apply(long x, A y) throws Throwable;\n}\ninterface Marker {}',
);
const LATEST = member('latest', java`static ${OPERATION} latest = (x, y) -> x;`);

/** It is made in a method of its own, where what it captures is effectively final. */
function lambda(s) {
  const name = s.memberName('f');
  const types = several(s.random.below(4), () => anyType(s));
  const { inputs, declared } = parametersOf(types, 'c');
  const { source } = prologue(s, [...inputs, { name: 'x', type: 'long' }, { name: 'y', type: 'A' }], s.random.below(2));
  // These need the library's other factory.
  const cast = s.pick('', '', '', '', '(Operation & java.io.Serializable) ', '(Operation & Marker) ');
  const factory = member(
    name,
    java`static ${OPERATION} ${name}(${declared}) {\nreturn ${cast}(x, y) -> {\n${source}return h;\n};\n}`,
  );
  return java`${factory}(${commas(types.map((type) => valueOf(s, type, 1)))})`;
}

function lambdaCall(s) {
  s.method.cost += 5 * s.repeats;
  const target = s.pick(
    () => lambda(s),
    () => lambda(s),
    () => java`(${expression(s, 'boolean', 1)} ? ${lambda(s)} : ${lambda(s)})`,
    () => LATEST,
  )();
  return java`${target}.apply(${expression(s, 'long', 1)}, ${expression(s, 'A', 1)})`;
}

/** A reference to a method whose type differs from the interface's in any way that the language allows. */
function adaptedReference(s) {
  const name = s.memberName('I');
  const maybeBoxed = (type) => s.pick(type, type, BOXES[type] ?? type);
  const [primitives, result] = [several(s.random.below(4), () => anyType(s)), anyType(s)];
  const given = primitives.map(maybeBoxed);
  const taken = primitives.map((type) => s.pick(type, widened(s, type)));
  const wanted = s.pick(result, widened(s, result), widened(s, result), 'void');
  const target = method(s, wanted === 'Object' ? maybeBoxed(result) : s.pick(result, maybeBoxed(result)), taken);
  // With a type variable, the method that the interface declares is more general than the one that is meant.
  const isGeneric = given.length > 0 && !(given[0] in BOXES);
  const { declared } = parametersOf(isGeneric ? ['T', ...given.slice(1)] : given);
  const type = member(name, java`interface ${name}${isGeneric ? '<T>' : ''} {\n${wanted} apply(${declared});\n}`);
  const args = commas(given.map((parameter) => valueOf(s, parameter, 1)));
  const call = java`((${type}${isGeneric ? `<${given[0]}>` : ''}) ${NAME}::${target}).apply(${args})`;
  return wanted === 'void' ? java`${call};` : observe(call);
}

const REFERENCES = [
  '((ToIntFunction<String>) String::length).applyAsInt(#S)',
  '((ToLongFunction<CharSequence>) CharSequence::length).applyAsLong(#S)',
  '((IntFunction<Character>) #S::charAt).apply(#n)',
  '((Function<Object, Object>) Object::getClass).apply(#O)',
  '((BiFunction<Integer, A, A>) A::new).apply(#I, #A)',
  '((IntFunction<long[]>) long[]::new).apply(#m)',
  '((UnaryOperator<int[]>) int[]::clone).apply(#[)',
  '((BinaryOperator<Double>) Math::max).apply(#D, #D)',
  '((Predicate<Object>) #C::isInstance).negate().test(#O)',
  '((Function) (Function<String, String>) String::trim).apply(phase < 2 ? #S : #O)',
  '((IntUnaryOperator) Integer::reverse).andThen(Math::abs).applyAsInt(#I)',
];

const TEXTS = ['""', '", "', '"\\u00e9"', '"\\u20ac"', '"\\1"', '"a\\2b"', 'null', '7', "'c'"];
const SHY = member(
  'SHY',
  'static final Object SHY = new Object() {\npublic String toString() { return round % 2 == 0 ? null : "shy"; }\n};',
);

function concatenation(s) {
  const operand = () =>
    s.pick(
      () => s.random.pick(TEXTS),
      () => withOperands(s, '#S'),
      () => valueOf(s, s.primitive(), 1),
      () => valueOf(s, s.pick(...Object.keys(BOXES), 'Integer', 'Character'), 1),
      () => (s.random.oneIn(3) ? SHY : 'round'),
    )();
  const rest = several(s.random.oneIn(20) ? 24 : 1 + s.random.below(4), () => shrinkable(java` + ${operand()}`, ''));
  s.method.cost += 10 * s.repeats;
  return java`(${withOperands(s, s.pick('""', '#S'))}${rest})`;
}

export const callSites = {
  values: {
    lambda: [4, lambdaCall],
    libraryReference: [2, (s) => hash(withOperands(s, s.random.pick(REFERENCES)))],
    concatenation: [3, (s) => (s.repeats > 8 ? undefined : hash(concatenation(s)))],
  },
  statements: {
    adaptedReference: [4, adaptedReference],
    keptLambda: [1, (s) => java`${LATEST} = ${lambda(s)};`],
  },
};
