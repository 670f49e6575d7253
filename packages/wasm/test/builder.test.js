// The engine is the oracle: each module is validated and run.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as w from '../src/index.ts';

const { I32, I64, F32, F64 } = w.Type;
const check = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 200 });
const instantiate = (module, env) => new WebAssembly.Instance(new WebAssembly.Module(module.encode()), { env }).exports;

/** Builds one function, and returns it compiled. */
function compile(params, result, body, memory = new WebAssembly.Memory({ initial: 1 })) {
  const module = new w.ModuleBuilder();
  module.importMemory('memory', memory.buffer instanceof SharedArrayBuffer);
  const f = module.addFunction('underTest', { params, result });
  f.code.emitAll(body(...f.code.params, f.code));
  module.exportFunction('f', f);
  return instantiate(module, { memory }).f;
}

test('constants keep their values', () => {
  const edges = Array.from({ length: 64 }, (_, bit) => [1n << BigInt(bit), -1n << BigInt(bit)]).flat();
  for (const value of edges.flatMap((edge) => [edge - 1n, edge])) {
    const int = Number(BigInt.asIntN(32, value));
    expect(compile([], I32, () => [int])()).toBe(int);
    expect(compile([], I64, () => [w.i64(value)])()).toBe(BigInt.asIntN(64, value));
  }
  check(fc.float(), (value) => Object.is(compile([], F32, () => [w.f32(value)])(), value));
  check(fc.double(), (value) => Object.is(compile([], F64, () => [w.f64(value)])(), value));
});

const unsigned = (f) => (a, b) => f(a >>> 0, b >>> 0);
const OPERATORS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: Math.imul,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shl: (a, b) => a << b,
  shrU: (a, b) => a >>> b,
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  ltS: (a, b) => a < b,
  ltU: unsigned((a, b) => a < b),
  leU: unsigned((a, b) => a <= b),
  gtU: unsigned((a, b) => a > b),
  geU: unsigned((a, b) => a >= b),
};

test('random expressions compute what JavaScript does', () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 5, depthSize: 'xlarge' },
      fc.integer().map((value) => ({ expr: value, value })),
      fc.tuple(fc.constantFrom(...Object.keys(OPERATORS)), tie('tree'), tie('tree')).map(([name, a, b]) => ({
        // The local must survive whatever the other operand borrows.
        expr: w.bind(a.expr, (left) => [w.bind(b.expr, (right) => [w[name](left, right)])]),
        value: OPERATORS[name](a.value, b.value) | 0,
      })),
      fc.tuple(fc.boolean(), tie('tree'), tie('tree'), tie('tree')).map(([branch, test, a, b]) => ({
        expr: branch ? w.ifElse(test.expr, a.expr, b.expr, I32) : w.select(test.expr, a.expr, b.expr),
        value: test.value ? a.value : b.value,
      })),
    ),
  }));
  check(tree, ({ expr, value }) => compile([], I32, () => [expr])() === value);
});

test('each conversion has the types in its name', () => {
  const conversions = Object.keys(w.Op).flatMap((name) => {
    const match = /^([IF]\d\d)[A-Za-z]+([IF]\d\d)[SU]?$/.exec(name);
    return match ? [match] : [];
  });
  expect(conversions.length).toBeGreaterThan(10);
  for (const [name, to, from] of conversions) {
    const result = compile([w.Type[from]], w.Type[to], (x) => [w.op(w.Op[name], x)])(from === 'I64' ? 7n : 7);
    expect(Number(result) === 7, name).toBe(!name.includes('Reinterpret'));
  }
});

test('labels reach through nested constructs', () => {
  const firstMultiple = compile([I32, I32], I32, (n, divisor) => [
    w.block((found) => [
      w.whileLoop(1, w.when(n, w.brIf(found, w.eqz(w.op(w.Op.I32RemU, n, divisor)))), w.set(n, w.add(n, 1))),
    ]),
    n,
  ]);
  expect([firstMultiple(0, 7), firstMultiple(15, 7)]).toEqual([7, 21]);
});

test('a jump table shares bodies, and traps in gaps', () => {
  const shared = w.ret(10);
  const cases = [shared, undefined, ...Array.from({ length: 300 }, (_, i) => w.ret(100 + i)), shared];
  const pick = compile([I32], I32, (index) => [w.jumpTable(index, cases)]);
  expect([0, 2, 301, 302].map((index) => pick(index))).toEqual([10, 100, 399, 10]);
  for (const index of [1, 303, -1]) expect(() => pick(index)).toThrow(WebAssembly.RuntimeError);
});

test.each([false, true])('reads and writes memory (shared: %s)', (shared) => {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared });
  const body = (at) => [
    w.memoryFill(at, 0xff, 4),
    w.store(at, 1, 0x102, w.Op.I32Store16),
    w.memoryCopy(w.add(at, 200), at, 4),
    w.load(at, 203, w.Op.I32Load8S),
  ];
  expect(compile([I32], I32, body, memory)(8)).toBe(-1);
  expect([...new Uint8Array(memory.buffer, 208, 5)]).toEqual([0xff, 2, 1, 0xff, 0]);
});

test('calls imports, its own functions and those in a table', () => {
  const signature = { params: [I32], result: I32 };
  const table = new WebAssembly.Table({ element: 'anyfunc', initial: 2 });
  table.set(
    1,
    compile([I32], I32, (x) => [w.mul(x, 10)]),
  );
  const module = new w.ModuleBuilder();
  module.importTable('table');
  const increment = module.importFunction('increment', signature);
  const [outer, inner] = ['outer', 'inner'].map((name) => module.addFunction(name, signature));
  outer.code.emit(w.call(increment, w.call(inner, outer.code.params[0])));
  inner.code.emit(w.callIndirect(signature, 1, inner.code.params[0]));
  module.exportFunction('é', outer);
  expect(instantiate(module, { table, increment: (x) => x + 1 }).é(4)).toBe(41);
  expect(() => module.importFunction('late', signature)).toThrow('imports are numbered first');
});

test('stack traces show function names', () => {
  const stack = expect.stringContaining('underTest');
  expect(compile([], undefined, () => [w.op(w.Op.Unreachable)])).toThrow(expect.objectContaining({ stack }));
});

test('vectors are built, shuffled and taken apart', () => {
  const [low, high] = [w.v128(1, 2, 3, 4), w.v128(5, 6, 7, -8)];
  const reversed = Array.from({ length: 16 }, (_, byte) => 28 - 8 * (byte >> 2) + (byte & 3));
  const laneOf = (index) => compile([], I32, () => [w.lane(w.shuffle(low, high, reversed), index)])();
  expect([0, 1, 2, 3].map(laneOf)).toEqual([-8, 6, 4, 2]);
});

test('a cold arm is hinted at its branch', () => {
  const module = new w.ModuleBuilder();
  const { code } = module.addFunction('f', { params: [I32] });
  const [flag] = code.params;
  code.emitAll([w.when(flag, w.cold(w.increase(flag, 1))), w.ifElse(flag, w.seq(), w.cold(w.drop(w.tee(flag, 0))))]);
  const hints = code.branchHints().map(([offset, isLikely]) => [code.encode()[offset], isLikely]);
  expect(hints).toEqual([
    [w.Op.If, false],
    [w.Op.If, true],
  ]);
  const sections = WebAssembly.Module.customSections(
    new WebAssembly.Module(module.encode()),
    'metadata.code.branch_hint',
  );
  expect(sections.map(({ byteLength }) => byteLength)).toEqual([9]);
});

test.each([
  ['A name must be a string', () => new w.ModuleBuilder().addFunction({ params: [] })],
  ['A signature must be such as', () => new w.ModuleBuilder().addFunction('f', [I32])],
  ['A signature must be such as', () => new w.ModuleBuilder().importFunction('f', { params: ['i32'] })],
  ['The function must be what `addFunction` gives', () => new w.ModuleBuilder().exportFunction('f')],
  ['The type of a local must be one of `Type`', () => compile([], I32, (code) => [code.local('i32')])],
  ['An expression must be an integer, a local or a function', () => compile([], F64, () => [0.5])],
  ['An expression must be an integer, a local or a function', () => compile([], I32, () => [w.add(1)])],
  ['An instruction must be one of `Op`, not undefined', () => compile([], I32, () => [w.op(w.Op.I32Plus, 1, 2)])],
  ['An `i64` must be a bigint, not 1', () => w.i64(1)],
  ['What `set` assigns to must be a local', () => w.set(0, 1)],
  ['The callee must be what `addFunction` gives', () => w.call('f')],
])('%s', (message, call) => {
  expect(call).toThrow(expect.objectContaining({ name: 'TypeError', message: expect.stringContaining(message) }));
});
