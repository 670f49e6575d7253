// Random statements. Every loop ends, and every jump is conditional, so that javac finds no code unreachable.
import { array, digest, expression, fieldOf, index, newArray, newObject, place, stored } from './expressions.js';
import { PRIMITIVES } from './scope.js';
import { java, shrinkable } from './tree.js';

const DEEPEST = 4;
/** A method that has this many gets only simple ones to close its blocks. */
const MOST_STATEMENTS = 8;
/** About how often a loop repeats. */
const ITERATIONS = 7;

const condition = (s) => expression(s, 'boolean', s.pick(1, 1, 2));

function featured(s) {
  const value = s.feature('values', 6);
  return value ? java`h = h * 31 + ${value};` : s.feature('statements', 3);
}

export function block(s, count = 1 + s.random.below(3)) {
  const statements = Array.from({ length: count }, () => {
    s.method.cost += s.repeats;
    const mayNest = s.method.statements++ < MOST_STATEMENTS && s.depth < DEEPEST;
    return shrinkable(java`${featured(s) ?? s.choose(mayNest ? STATEMENTS : SIMPLE)}\n`, '');
  });
  return shrinkable(statements, '');
}

function assignment(s) {
  const type = s.primitive();
  const operators = { boolean: ['^=', '|='], float: ['+=', '*='], double: ['-=', '/='] }[type] ?? ['+=', '^=', '-='];
  const target = place(s, type, 1);
  if (s.random.oneIn(2)) return java`${target} = ${stored(s, type, 2)};`;
  return java`${target} ${s.random.pick(operators)} ${expression(s, PRIMITIVES[type], 2)};`;
}

function observation(s) {
  const type = PRIMITIVES[s.primitive()];
  const total = s.pick('h', 'h', 'h', 'sum');
  return java`${total} = ${total} * 31 + ${digest(type, expression(s, type, s.pick(1, 2, 3)))};`;
}

function referenceAssignment(s) {
  const object = () => expression(s, 'A', 1);
  return s.pick(
    () => java`${s.variable('A', true)} = ${object()};`,
    () => java`${object()}.next = ${object()};`,
    () => java`${object()}.any = ${expression(s, 'Object', 1)};`,
    () => java`o = ${expression(s, 'Object', 1)};`,
    () => java`shared = ${object()};`,
    () => java`pool[${index(s)}] = ${object()};`,
  )();
}

function arrayAssignment(s) {
  const type = s.primitive();
  const target = s.variable(`${type}[]`, true) ?? `${type}Array`;
  return java`${target} = ${s.random.oneIn(2) ? newArray(s, type, 1) : array(s, type, 1)};`;
}

function bulkChange(s) {
  const type = s.primitive();
  const [from, to] = [array(s, type, 1), array(s, type, 1)];
  if (s.random.oneIn(4)) return java`Arrays.fill(${to}, ${stored(s, type, 1)});`;
  return java`System.arraycopy(${from}, ${s.pick(0, 1, 'p')}, ${to}, ${s.pick(0, 1, 2)}, ${s.pick(0, 2, 'phase')});`;
}

function jump(s) {
  const leaving = s.pick('return h;', 'throw new IllegalStateException();', 'throw FAILURE;');
  if (s.jumps.length > 0 && !s.random.oneIn(6)) return java`if (${condition(s)}) ${s.random.pick(s.jumps)}`;
  return java`if (${s.pick('phase > 0', 'round % 7 == 0', 'p == 2')} && ${condition(s)}) ${leaving}`;
}

function choice(s) {
  const [first, second] = [block(s.inner()), s.random.oneIn(2) ? block(s.inner()) : undefined];
  const otherwise = second ? java` else {\n${second}}` : '';
  return shrinkable(java`if (${condition(s)}) {\n${first}}${otherwise}`, first, ...(second ? [second] : []));
}

/** Reads through a cast that a test protects. */
function typeCase(s) {
  const object = s.pick(s.variable('A'), s.variable('Object'), `${s.variable('A')}.any`, `${s.variable('A')}.next`);
  const uses = [
    `((B) ${object}).extra += h;`,
    `h += ((B) ${object}).other.next.intField;`,
    `h ^= ((B) ${object}).extra;`,
  ];
  return java`if (${object} instanceof B) {\n${s.random.pick(uses)}\n${block(s.inner(), s.random.below(2))}}`;
}

function selection(s) {
  const start = s.pick(0, 0, -2, 0x7ffffffc, -0x80000000);
  const keys = s.random.oneIn(3) ? [-0x80000000, -1000, 0, 1, 3, 0x7fffffff] : [0, 1, 2, 3].map((key) => start + key);
  const inner = s.inner({ jumps: [...s.jumps, 'break;'] });
  const cases = [...keys.map((key) => `case ${key}`), 'default']
    .filter(() => !s.random.oneIn(4))
    .map((label) => shrinkable(java`${label}:\n${block(inner, 1)}${s.random.oneIn(4) ? '' : 'break;\n'}`, ''));
  const near = s.pick('phase', 'p', java`(${expression(s, 'int', 1)} & 3)`);
  return java`switch (${s.random.oneIn(4) ? expression(s, 'int', 1) : java`${near} + ${start}`}) {\n${cases}}`;
}

const CAUGHT = ['NullPointerException', 'IndexOutOfBoundsException', 'ArithmeticException', 'ClassCastException'];

function attempt(s) {
  const body = block(s.inner({ isProtected: true }));
  const name = s.freshName('e');
  const type = s.random.oneIn(3) ? s.random.pick(CAUGHT) : 'RuntimeException';
  const handler = java` catch (${type} ${name}) {\nh += code(${name});\n${block(s.inner(), s.random.below(2))}}`;
  const cleanUp = () => java` finally {\n${block(s.inner({ depth: DEEPEST }), 1)}}`;
  const rest = s.pick(
    () => handler,
    () => handler,
    () => [handler, cleanUp()],
    cleanUp,
  )();
  return shrinkable(java`try {\n${body}}${rest}`, body);
}

function locking(s) {
  const body = block(s.inner());
  return shrinkable(java`synchronized (${expression(s, 'A', 1)}) {\n${body}}`, body);
}

/** An object that may never escape, and that is observed after code that may deoptimize. */
function temporary(s) {
  const name = s.freshName('n');
  const inner = s.inner({ variables: [...s.variables, { name, type: 'A', isReadOnly: true }] });
  const isHidden = s.random.oneIn(2);
  const type = s.primitive();
  const target = `${name}${s.pick('', '', '.next')}.${fieldOf(type)}`;
  const update = () => shrinkable(java`if (${condition(s)}) ${target} = ${stored(s, type, 1)};\n`, '');
  const body = () => block(isHidden ? s.inner() : inner, 1);
  const repeated = s.random.oneIn(3) ? loop(s.inner(), update()) : '';
  const nested = s.pick(
    () => newObject(s, 1),
    () => java`new A(p, ${newObject(s, 0)})`,
  )();
  return java`{\nA ${name} = ${nested};\n${body()}${update()}${repeated}\n${body()}
    h = h * 31 + ${name}.intField + ${name}.next.intField + ${digest(type, target)};\n}`;
}

/** The first lines of each kind of loop, for a variable `i`, with what the loop gives to its body. */
const LOOPS = {
  arrayLoop: [
    8,
    (s, i) => {
      const type = s.primitive();
      const name = s.variable(`${type}[]`) ?? `${type}Array`;
      const head = s.pick(
        `for (int ${i} = ${s.pick(0, 0, 1, 'p')}; ${i} < ${name}.length; ${i} += ${s.pick(1, 1, 2, 3)}) {`,
        `for (int ${i} = ${name}.length - 1; ${i} ${s.pick('>=', '>')} 0; ${i} -= ${s.pick(1, 1, 2)}) {`,
        `for (int ${i} = 0; ${i} <= ${name}.length - ${s.pick(1, 2, '(phase < 2 ? 1 : 0)')}; ${i}++) {`,
      );
      return { head, counter: { index: i, array: name, type } };
    },
  ],
  countedLoop: [
    8,
    (s, i) => {
      const [low, high] = [s.pick(0, 0, 1, '-phase / 2'), s.pick(3, 4, 'p', '3 + phase * 2', 'phase - 1')];
      const [step, orEqual] = [s.pick(1, 1, 1, 2, 3), s.pick('', '', '=')];
      const head = s.random.oneIn(3)
        ? `for (int ${i} = ${high} - 1, ${i}end = ${low}; ${i} >${orEqual} ${i}end; ${i} -= ${step}) {`
        : `for (int ${i} = ${low}, ${i}end = ${high}; ${i}end >${orEqual} ${i}; ${i} += ${step}) {`;
      return { head, counter: { index: i } };
    },
  ],
  // The variable comes to an end of its range, and in some phases steps over it.
  edgeLoop: [
    3,
    (s, i) => {
      const [edge, away, towards, test] = s.pick(['0x7fffffff', '-', '+', '<'], ['0x80000000', '+', '-', '>']);
      const limit = `${edge} ${away} ${s.pick(0, 1, 2, '(3 - phase)', '(3 - phase)')}`;
      const step = s.pick(1, 1, 2, 3, 0x7fffffff);
      const head = `for (int ${i} = ${edge} ${away} 3, ${i}end = ${limit}, ${i}count = 0;
        ${i} ${test}${s.pick('', '=')} ${i}end; ${i} ${towards}= ${step}) {\nif (++${i}count > 9) break;`;
      return { head, counter: { index: `(${i} + ${away === '-' ? '0x80000004' : '0x80000000'})` } };
    },
  ],
  longLoop: [
    1,
    (s, i) => ({
      head: `for (long ${i} = 0xfffffffeL; ${i} < 0x100000001L + phase; ${i}++) {`,
      type: 'long',
      counter: { index: `((int) ${i} + 2)` },
    }),
  ],
  whileLoop: [
    3,
    (s, i) => ({ head: java`for (int ${i} = 0; ${condition(s)} && ++${i} < 4;) {`, counter: { index: i } }),
  ],
  doLoop: [
    2,
    (s, i) => ({
      before: `int ${i} = 0;`,
      head: 'do {',
      tail: ` while (++${i} < ${s.pick(4, 'p', '2 + phase')} && ${i} < 9);`,
      counter: { index: i },
    }),
  ],
  eachLoop: [
    2,
    (s, i) => {
      const type = s.primitive();
      return { head: java`for (${type} ${i} : ${array(s, type, 1)}) {`, type };
    },
  ],
  listLoop: [
    1,
    (s, i) => ({
      before: `int ${i}count = 0;`,
      head: java`for (A ${i} = ${expression(s, 'A', 1)}; ${i} != null && ${i}count++ < 4; ${i} = ${i}.next) {`,
      type: 'A',
    }),
  ],
};

function loop(s, first = '') {
  if (s.repeats > ITERATIONS ** 2) return undefined;
  const [name, label] = [s.freshName('i'), s.freshName('loop')];
  const { before = '', head, tail = '', type = 'int', counter } = s.choose(LOOPS, name);
  const inner = s.inner({
    variables: [...s.variables, { name, type, isReadOnly: true }],
    counters: counter ? [...s.counters, counter] : s.counters,
    jumps: [...s.jumps, `break ${label};`, `continue ${label};`],
    repeats: s.repeats * ITERATIONS,
  });
  return java`${before}\n${label}: ${head}\n${first}${block(inner)}}${tail}`;
}

const SIMPLE = {
  assignment: [12, assignment],
  observation: [10, observation],
  referenceAssignment: [3, referenceAssignment],
  arrayAssignment: [1, arrayAssignment],
  bulkChange: [1, bulkChange],
  jump: [3, jump],
  risk: [6, (s) => (s.isProtected ? `h += risk(round + ${s.random.pick(s.counters)?.index ?? 'p'});` : undefined)],
};

const STATEMENTS = {
  ...SIMPLE,
  choice: [5, choice],
  typeCase: [1, typeCase],
  selection: [1, selection],
  loop: [12, (s) => loop(s)],
  attempt: [3, attempt],
  locking: [1, locking],
  temporary: [3, temporary],
};
