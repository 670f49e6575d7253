// Loops and bulk operations on arrays that are short in most rounds, and in a few so long that a slice ends within them.
import { stored } from '../expressions.js';
import { java, shrinkable } from '../tree.js';
import { observe, several } from './values.js';

const SHORT = '(round & 31) + 8';

/** Each works on two arrays of `n` elements of a numeric type. */
function loop(s, { x, y, n, type }) {
  const i = s.freshName('i');
  const head = s.pick(
    `for (int ${i} = 1; ${i} < ${n}; ${i}++)`,
    `for (int ${i} = 1; ${i} < ${x}.length; ${i}++)`,
    `for (int ${i} = 1 + p % 2; ${i} < ${n}; ${i} += ${s.pick(2, 3, 7)})`,
    `for (int ${i} = ${n} - 1; ${i} > 0; ${i} -= ${s.pick(1, 1, 3)})`,
    `for (int ${i} = 1; ${i} <= ${n} - (phase < 3 ? 1 : 0); ${i}++)`,
  );
  const total = s.freshName('t');
  const body = s.pick(
    `${x}[${i}] = (${type}) (${i} * 7 + round);`,
    `${x}[${i}] += ${y}[${i}];`,
    `${y}[${i}] = (${type}) (${x}[${i} - 1] + 3);`,
    `${x}[${i} - 1] = ${x}[${i}];`,
    `${total} += (int) ${x}[${i}];`,
    `${total} = Math.max(${total}, (int) ${y}[${i}] ^ ${i});`,
    `${total} = ${total} * 31 + ${i};`,
    `{\nif (${i} == ${n} - 3 - p) break;\n${total} += ${i} ^ (int) ${x}[${i}];\n}`,
    `${total} += new A(${i}, FIXED).intField;`,
    `a.intField += ${i};`,
  );
  return `int ${total} = 1;\ntry {\n${head} ${body}\n} catch (IndexOutOfBoundsException ${i}e) {\nh++;\n}\nh += ${total};`;
}

/** The variable runs up to an end of its range. */
function edgeLoop(s, { n }) {
  const i = s.freshName('i');
  const head = s.pick(
    `for (int ${i} = 0x7fffffff - ${n}; ${i} < 0x7fffffff; ${i}++)`,
    `for (int ${i} = 0x80000000 + ${n}; ${i} > 0x80000000; ${i}--)`,
    `for (int ${i} = 0x80000000; ${i} < 0x7fff0000; ${i} += 0x10000 << (${n} < 100 ? 12 : 0)) if (${i} >= 0x70000000) break; else`,
  );
  return `${head} h += ${i} ^ round;`;
}

function bulk(s, { x, y, n, type }) {
  const [from, to] = [s.pick(0, 1, 5), s.pick(0, 1, 3)];
  return s.pick(
    () => `System.arraycopy(${x}, ${from}, ${s.pick(x, x, y)}, ${to}, ${n} - 5);`,
    () => java`Arrays.fill(${s.pick(x, y)}, ${from}, ${n} - ${to}, ${stored(s, type, 0)});`,
    () => `${y} = ${s.pick(`${x}.clone()`, `Arrays.copyOf(${x}, ${n})`, `Arrays.copyOfRange(${x}, 2, ${n} + 2)`)};`,
    () => java`${y} = ${x}.clone();\n${y}[${n} - 2]++;\n${observe(`Arrays.mismatch(${x}, ${y})`)}`,
  )();
}

function references(s, { n }) {
  const name = s.freshName('r');
  return java`Object[] ${name} = new ${s.pick('Object', 'A')}[${n}];\n${name}[2] = new A(p, a);\n${name}[${n} - 3] = new B(round, a);
    System.arraycopy(${name}, ${s.pick(0, 1)}, ${name}, ${s.pick(0, 2)}, ${n} - 2);
    ${name} = ${s.pick(`${name}.clone()`, `Arrays.copyOf(${name}, ${n}, A[].class)`)};
    for (int ${name}i = 0; ${name}i < 5; ${name}i++) {\n${observe(`${name}[${name}i]`)}\n${observe(`${name}[${n} - 1 - ${name}i]`)}\n}`;
}

function work(s) {
  if (s.repeats > 1) return undefined;
  s.method.cost += 700;
  const [x, y, n] = ['x', 'y', 'size'].map((prefix) => s.freshName(prefix));
  const type = s.pick('int', 'int', 'long', 'byte', 'char', 'float', 'double');
  const step = () => s.pick(loop, loop, loop, edgeLoop, bulk, bulk, references)(s, { x, y, n, type });
  const steps = several(2 + s.random.below(2), () => shrinkable(java`${step()}\n`, ''));
  // The VM copies, fills and clears more than 4 MiB in pieces.
  const size = s.pick(4099, 20_000, 66_000, 66_000, 140_000, { int: 1_100_000, long: 600_000 }[type] ?? 300_000);
  const sample = (name) => observe(`${name}[${n}i]`);
  return java`{\nint ${n} = round == ${s.pick(95, 145, 245)} ? ${size} + p : ${SHORT};
    ${type}[] ${x} = new ${type}[${n}], ${y} = new ${type}[${n}];
    for (int ${n}i = 0; ${n}i < ${n}; ${n}i += 1 + ${n}i / 64) ${x}[${n}i] = (${type}) ${n}i;\n${steps}
    ${observe(`Arrays.hashCode(${x})`)}\nfor (int ${n}i = ${n} - 1; ${n}i >= 0; ${n}i -= 1 + ${n} / 500) ${sample(y)}\n}`;
}

const TEXT_USES = [
  "$.indexOf('y')",
  '$.indexOf("xyz")',
  '$.indexOf("xyz", 1)',
  '$.indexOf("xyy")',
  '$.hashCode()',
  "$.equals($.replace('z', 'Z'))",
  '$.equals(new String($.toCharArray()))',
  '$.concat("\\u20ac").substring(1, $.length()).hashCode()',
  'new String($.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.US_ASCII).hashCode()',
  'Base64.getEncoder().encode($.getBytes(StandardCharsets.ISO_8859_1))',
];

/** What is looked for lies about where the VM ends one piece of a long run. */
function text(s) {
  if (s.repeats > 1) return undefined;
  s.method.cost += 700;
  const name = s.freshName('text');
  const size = `round == ${s.pick(95, 145)} ? ${s.pick(1, 1, 3, 4, 4) * 2 ** 20 + s.random.below(6) - 4} : ${SHORT}`;
  const made = `"a".repeat(${size}).concat("xyz${s.pick('', '', '\\u00e9', '\\u20ac')}").concat("b".repeat(${s.pick(0, 40)}))`;
  return java`{\nString ${name} = ${made};\n${observe(s.random.pick(TEXT_USES).replaceAll('$', name))}\n}`;
}

export const longWork = { values: {}, statements: { longWork: [8, work], longText: [2, text] } };
