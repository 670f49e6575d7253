// A whole program. It calls its methods in rounds, with tame inputs at first, so that they are compiled for those. Each
// later phase brings what the compiled code has not seen: other paths, classes, lengths, aliases and nulls.
import { Random } from '../fuzz-classes/random.js';
import { digest, fieldOf, literal, newObject, stored } from './expressions.js';
import { FEATURES, IMPORTS, USUAL_FEATURES } from './features/index.js';
import { PRIMITIVES, Scope } from './scope.js';
import { block } from './statements.js';
import { java, MEMBERS, NAME, shrinkable } from './tree.js';

/** In rounds. */
const FIRST_PHASE = 100;
const LATER_PHASES = 50;

const PARAMETERS = { p: 'int', q: 'long', a: 'A', o: 'Object', ints: 'int[]' };

/** Programs that each favour a few constructs find more faults than ones that all have the same mix. */
function chooseStyle(random, release) {
  const weights = new Map();
  const others = Object.keys(PRIMITIVES).filter(() => random.oneIn(3));
  const weight = (name) => weights.get(name) ?? weights.set(name, random.pick([1, 4, 4, 4, 16])).get(name);
  return { types: ['int', ...others], weight, release };
}

/** One or two of those named. */
function chooseFeatures(random, release, names) {
  const usable = names.map((name) => FEATURES[name]).filter((feature) => release >= (feature.release ?? 0));
  return Array.from({ length: usable.length && 1 + random.below(2) }, () => random.pick(usable));
}

/** Declares some variables, runs `count` statements, and returns a digest of the variables that are to stay alive. */
function body(outer, count, wrap = (statements) => statements) {
  const variables = Object.entries(PARAMETERS).map(([name, type]) => ({ name, type, isReadOnly: name === 'p' }));
  const s = outer.with({ variables });
  const lines = [];
  const ending = [];
  const declare = (type, value, isReadOnly = false) => {
    const name = s.freshName('v');
    lines.push(java`${type} ${name} = ${value};\n`);
    variables.push({ name, type, isReadOnly });
    return name;
  };
  const observe = (type, value) => ending.push(shrinkable(java`h = h * 31 + ${digest(type, value)};\n`, ''));
  for (let left = count > 0 ? 1 + s.random.below(4) : 0; left > 0; left--) {
    const type = s.primitive();
    const kind = s.pick('value', 'value', 'value', 'array', 'object');
    if (kind === 'array') {
      declare(`${type}[]`, `${type}Array`);
    } else if (kind === 'object') {
      observe(type, `${declare('A', shrinkable(newObject(s, 0), 'a'), !s.random.oneIn(4))}.${fieldOf(type)}`);
    } else {
      const name = declare(type, stored(s, type, 1));
      if (!s.random.oneIn(4)) observe(type, name);
    }
  }
  return shrinkable(java`long h = q;\n${lines}${wrap(block(s, count))}${ending}return h;\n`, 'return q;\n');
}

function shapeMethod(outer, modifiers, name) {
  // Many of these never get warm, and a handle costs as much to make as to compile.
  const s = outer.newMethod({ depth: 3, repeats: 40, features: outer.random.oneIn(4) ? outer.features : [] });
  const locking = modifiers === 'public' && s.random.oneIn(6) ? ' synchronized' : '';
  return java`${modifiers}${locking} long ${name}(int p, A a) throws Throwable {
    long q = ${s.random.below(100)}; Object o = this; int[] ints = TABLE;\n${body(s, s.random.below(2))}}\n`;
}

function classes(s, types) {
  const fields = types.map((type) => `${type} ${fieldOf(type)};`).join(' ');
  const maybe = (name) => (s.random.oneIn(2) ? shrinkable(shapeMethod(s, 'public', name), '') : '');
  return java`interface Shape {\nlong area(int p, A a) throws Throwable;\n${shapeMethod(s, 'default', 'edge')}}
    static class A implements Shape {
      ${fields} A next; Object any; int[] ints = TABLE;
      A(int value, A next) { intField = value; this.next = next; any = next; }
      ${shapeMethod(s, 'public', 'area')}}
    static class B extends A {
      long extra; A other;
      B(int value, A next) { super(value + 1, next); extra = value; other = next; }
      ${maybe('area')}${maybe('edge')}}
    static final class Late extends A {
      Late(A next) { super(7, next); }
      ${shapeMethod(s, 'public', 'area')}${maybe('edge')}}
    static final class D implements Shape {\n${shapeMethod(s, 'public', 'area')}}
    static class Lazy { static int value = (int) (sum += 5); }
    // Returning an Object keeps the verifier from loading the class early.
    static Object late() { return new Late(shared); }\n`;
}

function staticMethods(outer) {
  const callees = [];
  return Array.from({ length: 2 + outer.random.below(2) }, (_, number) => {
    const s = outer.newMethod({ callees: [...callees], mayCallShapes: true });
    const name = `m${number}`;
    const kind = s.pick('plain', 'plain', 'plain', 'plain', 'recursive', 'synchronized', 'long loop');
    const wrappers = {
      recursive: (statements) => java`if (p > 0 && p < 4) h += ${name}(p - 1, h, a, o, ints);\n${statements}`,
      // It goes through the phases in one call, so only code that is entered at the loop can speed it up.
      'long loop': (statements) =>
        java`int outerPhase = phase;\nfor (int turn = 0; turn < (round == 0 ? 1000 : 1); turn++) {
          if (round == 0) phase = turn < 700 ? 0 : turn / 100 - 6;\n${statements}}\nphase = outerPhase;\n`,
    };
    if (kind === 'long loop') Object.assign(s, { repeats: 8, callees: callees.filter(({ cost }) => cost < 30) });
    const code = body(s, s.pick(1, 2, 3, 4), wrappers[kind]);
    const scale = { recursive: 4, 'long loop': Infinity }[kind] ?? 1;
    callees.push({ name, cost: (s.method.cost + 1) * scale });
    const source = java`static ${kind === 'synchronized' ? 'synchronized ' : ''}long ${name}(int p, long q, A a, Object o, int[] ints) throws Throwable {\n${code}}\n`;
    return { name, source };
  });
}

/** What a phase may change. */
const CHANGES = [
  ['a = new B(round, shared);', 'o = new B(3, a);', 'o = a;', 'ints = intArray;', 'ints = TABLE;', 'a = FIXED;'],
  ['a = (A) late();', 'pool[1] = (A) late();', 'o = late();', 'o = new D();', 'ints = new int[15];', 'a.next = a;'],
  ['o = ints;', 'o = null;', 'ints = new int[2];', 'a.next = null;', 'grid[2] = null;', 'intArray = new int[0];'],
  ['pool = new B[] {new B(1, a), new B(2, a), new B(3, a), null};', 'o = "text";', 'ints = null;', 'a = null;'],
];

function driver(s, methods, types) {
  const change = (phase) => shrinkable(s.random.pick(CHANGES.slice(phase - 1, phase + 1).flat()), '');
  const changes = [1, 2, 3].map(
    (phase) =>
      java`if (round == ${FIRST_PHASE + LATER_PHASES * (phase - 1)}) {\nphase = ${phase};\n${change(phase)}\n${change(phase)}\n}\n`,
  );
  const calls = methods.map(({ name }) => {
    const p = s.pick(
      'round & 3',
      'round & 3',
      'round & 1',
      'phase',
      'round % (3 + phase)',
      `phase < 2 ? 1 : round - ${FIRST_PHASE + 2 * LATER_PHASES}`,
    );
    const call = `${name}(${p}, sum, a, o, ints)`;
    return shrinkable(
      `try { long h = ${call}; sum = sum * 31 + h; } catch (RuntimeException e) { sum += code(e); }\n`,
      '',
    );
  });
  const state = types.map((type) => {
    const values = ['first.', 'FIXED.', ''].map((owner) => java` + ${digest(type, owner + fieldOf(type))}`);
    return java`sum = sum * 31${values} + Arrays.hashCode(${type}Array);\n`;
  });
  const fill = types.map((type) => `${type}Array[i] = (${type}) ${literal(s, PRIMITIVES[type])};\n`);
  return java`public static String run() throws Throwable {
    A first = new A(1, FIXED), a = first;
    Object o = ${s.pick('new A(2, a)', 'new B(2, a)')};
    int[] ints = {3, -1, 4, 1, -5, 9, 2, 6};
    FIXED.any = FIXED.next = shared = new A(5, a);
    pool = new A[] {a, new A(4, a), ${s.pick('shared', 'new B(6, a)')}, FIXED};
    shapes = new Shape[] {a, new B(8, a), new D(), shared};
    for (int i = 1; i < 8; i += 2) {\n${fill}}
    StringBuilder sums = new StringBuilder();
    for (round = 0; round < ${FIRST_PHASE + 3 * LATER_PHASES}; round++) {
      try {\n${changes}} catch (NullPointerException e) {\nsum++;\n}
      far = phase > 0 && round % 8 == 0 ? round << 20 : 1;
      ${calls}if (round == 0) phase = 0;
      if ((round + 1) % ${LATER_PHASES} != 0) continue;
      ${state}sum += Arrays.hashCode(ints) + Arrays.hashCode(TABLE) + Arrays.deepHashCode(grid);
      sums.append(' ').append(Long.toHexString(sum));
    }
    return sums.toString();
  }
  public static void main(String[] args) throws Throwable { System.out.println(run()); }\n`;
}

/** The tree of a class whose `run()` returns a checksum for every few rounds. `release` is that of the JDK. */
export function generate(key, release, features = USUAL_FEATURES) {
  const random = new Random(key);
  const s = new Scope(random, chooseStyle(random, release)).with({
    features: chooseFeatures(random, release, features),
  });
  const types = [...new Set([...s.style.types, 'long', 'float', 'double', 'boolean'])];
  const statics = types.map(
    (type) => `static ${type} ${fieldOf(type)}; static ${type}[] ${type}Array = new ${type}[8];\n`,
  );
  const methods = staticMethods(s);
  const packages = IMPORTS.filter((name) => name !== 'lang.foreign' || release >= 22);
  return java`import java.lang.reflect.Array;\n${packages.map((name) => `import java.${name}.*;\n`)}
    public class ${NAME} {
      static final int[] TABLE = {2, 7, 1, 8, 2, 8};
      static final String[] TEXTS = {"text", "a longer text of more than 16 bytes", "\\u20ac uro", "t\\u00e9xt"};
      static final RuntimeException FAILURE = new RuntimeException();
      static final A FIXED = new A(9, null);
      static int round, phase, far; static long sum; static volatile int signal;
      static A shared; static A[] pool; static Shape[] shapes; static int[][] grid = new int[4][5];
      ${statics}static int code(RuntimeException e) {
        String message = e instanceof ArrayIndexOutOfBoundsException ? e.getMessage() : "";
        int code = e.getClass().getName().hashCode() + Objects.hashCode(message);
        if (round % 64 == 0) for (StackTraceElement frame : e.getStackTrace()) code = code * 31 + frame.getLineNumber();
        return code;
      }
      static int risk(int value) {
        if (value % 5 == 0) throw value % 64 == 0 ? new ArithmeticException() : FAILURE;
        return value;
      }
      ${MEMBERS}
      ${classes(s, types)}${methods.map(({ source }) => source)}${driver(s, methods, [...new Set(s.style.types)])}}\n`;
}
