// Random loops of the kinds that get vector code, over arrays that may be the same, must do what they do on HotSpot.
import { compile, hotspot, share, tazza } from '@tazza/testkit';
import { expect, test } from 'vitest';

const LOOPS = Number(process.env.LOOPS ?? 30);
const SEEDS = process.env.SEED ? [Number(process.env.SEED)] : share('vector loops', [1, 2, 3]);
const TYPES = ['byte', 'short', 'char', 'int', 'long', 'float', 'double'];

let seed;
const below = (bound) => ((seed = (Math.imul(seed, 1664525) + 1013904223) | 0) >>> 8) % bound;
const pick = (...choices) => choices[below(choices.length)];

const element = (type) =>
  `${pick('a', 'b')}${type}[${pick('i', 'i', 'i', 'i + 1', 'i + k', 'k + i + 2', 'i - k + 20')}]`;

/** Its arrays are mostly of one type. */
function expression(type, depth) {
  const isFloat = type === 'float' || type === 'double';
  const operand = () => expression(type, depth - 1);
  if (depth === 0) {
    const rare = [
      `(${type}) i`,
      `(${type}) ${element(pick(...TYPES))}`,
      `a${type}[k]`,
      `a${type}[${pick('2 * i', '150 - i')}]`,
    ];
    return pick(
      element(type),
      element(type),
      element(type),
      'k',
      String(below(300)),
      pick(...rare, ...rare.slice(0, 3)),
    );
  }
  const rare = isFloat
    ? [
        `(${type}) Math.${pick('sqrt', 'floor', 'ceil')}(${operand()})`,
        `(${operand()} / (${type}) ${expression(type, 0)})`,
      ]
    : [
        `(${operand()} ${pick('<<', '>>', '>>>')} ${pick('k', below(70))})`,
        `(${pick('byte', 'short', 'char')}) ${operand()}`,
      ];
  if (below(4) === 0)
    return pick(
      ...rare,
      `(-${operand()})`,
      `Math.abs(${operand()})`,
      `Math.${pick('min', 'max')}(${operand()}, ${operand()})`,
    );
  return `(${operand()} ${isFloat ? pick('+', '-', '*') : pick('+', '-', '*', '&', '|', '^', '+', '^')} ${operand()})`;
}

function loop(number) {
  const type = pick(...TYPES);
  const total = pick('int', 'long');
  const value = () => expression(type, below(3));
  const store = () => `${element(type)} = (${type}) ${value()};`;
  const reduce = () =>
    pick(
      `s ${pick('+', '+', '^', '&', '|')}= (${total}) ${value()};`,
      `s = Math.${pick('min', 'max')}(s, (${total}) ${value()});`,
    );
  const body = pick([store], [store], [store, store], [reduce], [store, reduce], [reduce, reduce]).map((make) =>
    make(),
  );
  const arrays = TYPES.map((each) => `${each}[] a${each} = ${each}s[0], b${each} = ${each}s[other];`);
  return `static long f${number}(int from, int to, int k, int other) { ${arrays.join(' ')} ${total} s = k - 7;
    for (int i = from; i ${pick('<', '<', '<=')} to; i${pick('++', '++', '++', '++', '++', ' += 3')}) { ${body.join(' ')} } return s; }`;
}

function program(first) {
  seed = first;
  const numbers = Array.from({ length: LOOPS }, (_, i) => i);
  const each = (write) => TYPES.map(write).join('\n');
  return `import java.util.*;
public class Loops {
  interface Loop { long run(int from, int to, int k, int other); }
  ${each((type) => `static ${type}[][] ${type}s = new ${type}[2][200];`)}
  ${numbers.map(loop).join('\n')}
  static void fill(Random random) {
    double[] odd = {Double.NaN, -0.0, 1 / 0.0, 3e9, -3e9};
    for (int i = 0; i < 400; i++) {
      long bits = random.nextLong();
      double real = bits % 16 == 0 ? odd[random.nextInt(5)] : (int) bits / 1e6;
      ${each((type) => `${type}s[i / 200][i % 200] = (${type}) ${type === 'float' || type === 'double' ? 'real' : 'bits'};`)}
    }
  }
  public static void main(String[] args) {
    Random random = new Random(1);
    for (Loop loop : new Loop[] {${numbers.map((i) => `Loops::f${i}`)}}) {
      long sum = 0;
      for (int round = 0; round < 70; round++) {
        if (round % 5 == 0) fill(random);
        try {
          sum += loop.run(random.nextInt(9), round < 66 ? random.nextInt(99) : 260, random.nextInt(20), random.nextInt(2));
        } catch (ArrayIndexOutOfBoundsException e) {
          sum++;
        }
        sum = sum * 31 + Arrays.deepHashCode(new Object[] {${TYPES.map((type) => `${type}s`)}});
      }
      System.out.println(sum);
    }
  }
}`;
}

test.each(SEEDS)('random loops over arrays give what they do on HotSpot: seed %i', async (first) => {
  const command = ['-XX:CompileThreshold=30', '-cp', await compile({ 'Loops.java': program(first) }), 'Loops'];
  const [expected, actual] = await Promise.all([hotspot(['-Xint', ...command]), tazza(command)]);
  expect(expected.stdout.split('\n')).toHaveLength(LOOPS + 1);
  expect(actual).toEqual(expected);
});
