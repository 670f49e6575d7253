// Records, and switches and tests that take them apart.
import { expression } from '../expressions.js';
import { PRIMITIVES } from '../scope.js';
import { block } from '../statements.js';
import { java, member, shrinkable } from '../tree.js';
import { withOperands } from './operands.js';
import { hash, valueOf } from './values.js';

/** The type of a leaf's value. */
const leafType = (s) => s.style.types.at(-1);

/** `Box.value()` throws now and then, which a pattern turns into a `MatchException`. */
const item = (s) =>
  member(
    'Item',
    `sealed interface Item {}
    record Leaf(${leafType(s)} value, String name) implements Item {}
    record Pair(Item left, Item right) implements Item {}
    record Box<T>(T value, long weight) implements Item {
      public T value() {\nif (phase > 2 && weight % 8 == 0) throw FAILURE;\nreturn value;\n}
    }
    enum Suit { CLUBS, HEARTS, SPADES {} }`,
  );

function newItem(s, depth) {
  const leaf = () => java`new Leaf(${valueOf(s, leafType(s), 1)}, ${withOperands(s, s.pick('#S', '"leaf"'))})`;
  const inner = () => newItem(s, depth - 1);
  const nested = [
    () => java`new Pair(${inner()}, ${inner()})`,
    () => java`new Box<Object>(${s.pick(inner, () => valueOf(s, 'Integer', 1))()}, round)`,
    () => java`${expression(s, 'boolean', 1)} ? ${inner()} : ${inner()}`,
    () => java`round % ${s.pick(2, 3)} == 0 ? ${inner()} : ${inner()}`,
    () => java`phase > 1 && round % 5 == 0 ? null : ${inner()}`,
  ];
  return java`((${item(s)}) (${depth > 0 ? s.random.pick(nested)() : leaf()}))`;
}

const suit = (s) =>
  java`((${item(s)}.class == null || phase > 2 && round % 5 == 0) ? null : Suit.values()[round % (2 + phase / 2)])`;

/** In an order in which none dominates a later one. `$` is a fresh variable, and the second part says what it holds. */
const ITEMS = [
  ['Pair(Leaf(var $, var $n), Leaf $r)', '$'],
  ['Pair(Pair $, var $r) when $r != null', '$.left()'],
  ['Pair(Item $l, Box<?>(Integer $, long $w))', '$'],
  ['Pair $', '$.right()'],
  ['Box<?>(Leaf $, var $w) when $w % 2 == 0', '$.value()'],
  ['Box<?>(Object $, long $w)', '$'],
  ['Leaf(var $, String $n) when $n != null && $n.length() > phase + 3', '$'],
  ['Leaf $', '$.name()'],
];
const OBJECTS = [
  ['B $ when $.extra > 3', '$.extra'],
  ['A $', '$.intField'],
  ['Shape $', '$'],
  ['int[] $ when $.length > 2', '$[2]'],
  ['CharSequence $', '$.length()'],
  ['Object[] $', '$.length'],
];

/** Each gives a value to switch on, and cases for it. */
const SELECTORS = [
  (s) => [newItem(s, 2), ITEMS],
  (s) => [newItem(s, 2), ITEMS],
  (s) => [java`(Object) (round % 3 == 0 ? ${newItem(s, 1)} : ${expression(s, 'Object', 1)})`, [...ITEMS, ...OBJECTS]],
  (s) => [expression(s, 'Object', 1), OBJECTS],
  (s) => [suit(s), [['CLUBS'], ['Suit $ when $.ordinal() == phase', '$.name()']]],
  (s) => [
    withOperands(s, '#S'),
    [['"ef01", ""'], ['String $ when $.endsWith("!")', '$'], ['String $ when p > 1', '$']],
  ],
  (s) => [withOperands(s, '(Integer) (#n)'), [['0, 1'], ['15'], ['Integer $ when $ > 7', '$']]],
];

function named(s, [pattern, value = '0']) {
  const name = s.freshName('b');
  return [pattern, value].map((text) => text.replaceAll('$', name));
}

/** `arm` makes what follows an arrow, from a `long` that the pattern gives. */
function patternSwitch(s, arm) {
  s.method.cost += 5 * s.repeats;
  const [selector, all] = s.random.pick(SELECTORS)(s);
  const cases = [...all, ['null']]
    .filter(() => !s.random.oneIn(3))
    .map((entry) => named(s, entry))
    .map(([pattern, value]) => shrinkable(java`case ${pattern} -> ${arm(hash(value))}\n`, ''));
  return java`switch (${selector}) {\n${cases}default -> ${arm('1L')}\n}`;
}

function patternTest(s) {
  const [pattern, value] = named(s, s.random.pick(ITEMS));
  return java`(${newItem(s, 2)} instanceof ${pattern.replace(' when ', ' && ')} ? ${hash(value)} : 3L)`;
}

/** The methods that a bootstrap method makes for a record. */
function recordMethod(s) {
  if (s.repeats > 8) return undefined;
  s.method.cost += 20 * s.repeats;
  const call = s.pick('hashCode()', 'toString()', java`equals(${newItem(s, 1)})`);
  return hash(java`${newItem(s, 1)}.${call}`);
}

export const patterns = {
  release: 21,
  values: {
    switchExpression: [
      4,
      (s) => {
        const other = () => expression(s.with({ features: [] }), PRIMITIVES[s.pick('int', 'long')], 1);
        return java`(${patternSwitch(s, (value) => java`${value} + ${other()};`)})`;
      },
    ],
    patternTest: [3, patternTest],
    recordMethod: [2, recordMethod],
  },
  statements: {
    switchStatement: [
      3,
      (s) => {
        const inner = s.inner({ depth: 4, features: [] });
        return patternSwitch(s, (value) => java`{\nh += ${value};\n${block(inner, s.random.below(2))}}`);
      },
    ],
  },
};
