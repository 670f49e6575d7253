import { expect, test } from 'vitest';
import { Access, ClassWriter, compileMethod } from '../src/standalone/index.ts';
import { samples, STATIC } from './samples.js';

const only = (descriptor, body) => new ClassWriter('T', { version: 49 }).method(STATIC, 'f', descriptor, body);
const lastGraph = async (...args) => (await compileMethod(...args)).graphs.at(-1).text;

/** For code that takes no exit, and so needs nothing of a VM. */
function instantiate({ wasm, exportName }) {
  const module = new WebAssembly.Module(wasm);
  const env = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, expect.unreachable]));
  env.memory = new WebAssembly.Memory({ initial: 1 });
  env.table = new WebAssembly.Table({ element: 'anyfunc', initial: 1 });
  return new WebAssembly.Instance(module, { env }).exports[exportName];
}

test('a method compiles with no interpreter, from a writer or from bytes', async () => {
  for (const classFile of [samples(), samples().toBytes()]) {
    const max = instantiate(await compileMethod(classFile, 'max'));
    expect([max(3, 4), max(-1, -2)]).toEqual([4, -1]);
  }
});

test('numbers need no linking', async () => {
  const writer = only('(I)D', (code) => {
    code.iinc(0, -3).iinc(0, 1000).op('iload_0').ldc(100_000).op('iadd', 'i2l');
    code
      .ldc(2n ** 40n)
      .op('ladd', 'l2d')
      .ldc({ double: 0.25 })
      .op('dadd')
      .ldc({ float: 0.5 });
    code.op('f2d', 'dadd', 'dreturn');
  });
  const compiled = await compileMethod(writer, 'f');
  expect(instantiate(compiled)(7)).toBe(7 - 3 + 1000 + 100_000 + 2 ** 40 + 0.75);
  expect(compiled.graphs.at(-1).text).toMatch(/I64Add v\d+, 1099511627776L$.*F64Add v\d+, 0.25d$/ms);
});

test('a switch compiles', async () => {
  const writer = only('(I)I', (code) => {
    code.op('iload_0').tableswitch(5, ['five', 'six'], 'other');
    for (const [label, value] of Object.entries({ five: 50, six: 60, other: -1 }))
      code.label(label).int(value).op('ireturn');
  });
  const compiled = await compileMethod(writer, 'f');
  expect([4, 5, 6].map((key) => instantiate(compiled)(key))).toEqual([-1, 50, 60]);
  expect(compiled.graphs[0].text).toMatch(/^ {2}switch v0 5: B\d, 6: B\d, default: B\d$/m);
});

test('the code leaves at an instruction that is not linked', async () => {
  expect(await lastGraph(samples(), 'scalar')).toMatch(/^ {2}exit \{failed guard: scalar@-1 \[v0, v1\]\}$/m);
});

test('the graph is given after each pass that is not switched off', async () => {
  const passes = async (optimizations) =>
    (await compileMethod(samples(), 'hash', { optimizations })).graphs.map(({ pass }) => pass).join(' ');
  expect(await passes({})).toBe(
    'parse findLoops simplify eliminateLocks eliminateAllocations stripMining pricePolls vectorizeLoops',
  );
  expect(await passes({ eliminateLocks: false, stripMining: false, vectorizeLoops: undefined })).toBe(
    'parse findLoops simplify eliminateAllocations pricePolls vectorizeLoops',
  );
});

test('a descriptor chooses among overloads', async () => {
  const writer = samples().method(STATIC, 'max', '(I)I', (code) => code.op('iload_0', 'ireturn'));
  expect(instantiate(await compileMethod(writer, 'max(I)I'))(3, 4)).toBe(3);
  await expect(compileMethod(writer, 'max')).rejects.toThrow(
    new TypeError('expected one method that has bytecode: max(II)I or max(I)I'),
  );
});

test('a class is verified first', async () => {
  const writer = only('()I', (code) => code.op('fconst_0', 'ireturn'));
  await expect(compileMethod(writer, 'f')).rejects.toMatchObject({ name: 'java.lang.VerifyError' });
});

test('a method that a VM would not compile is refused', async () => {
  const writer = only('()V', (code) => code.op(...Array(8000).fill('nop'), 'return'));
  await expect(compileMethod(writer, 'f')).rejects.toThrow('cannot be compiled: more than 8000 bytes of code');
});

test.each([
  [['Sample.class', 'max'], /expected a class file/],
  [[samples()], /expected the name of a method/],
  [[samples(), 'min'], /expected one method that has bytecode: .*max\(II\)I/],
  [[new ClassWriter('T').method(Access.Native, 'f', '()V'), 'f'], /expected one method that has bytecode/],
  [[samples(), 'max', null], /options: expected an object/],
  [[samples(), 'max', { optimizations: { inlining: false } }], /expected some of inline, .*, not inlining/],
])('wrong arguments get a TypeError: %#', async (args, message) => {
  await expect(compileMethod(...args)).rejects.toMatchObject({
    name: 'TypeError',
    message: expect.stringMatching(message),
  });
});
