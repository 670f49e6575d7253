import { afterEach, expect, test, vi } from 'vitest';
import { FakeVm, STATIC, type } from '../../interpreter/test/fake-vm.js';
import { Batch } from '../src/batch.ts';
import { FunctionWriter } from '../src/emit/function-writer.ts';
import { Jit } from '../src/index.ts';
import { Optimizer } from '../src/optimize/optimizer.ts';
import { MethodParser } from '../src/parse/method-parser.ts';
import { compilingVm, repeat } from './fake-vm.js';

afterEach(() => vi.restoreAllMocks());

/** `T.all` calls the three others, which are then compiled in one batch. A division gives each an exit. */
function classes() {
  const names = ['before', 'bad', 'after'];
  const writer = type('T').method(STATIC, 'all', '(I)I', (code) => {
    code.op('iload_0');
    for (const name of names) code.invoke('invokestatic', 'T', name, '(I)I');
    code.op('ireturn');
  });
  for (const name of names)
    writer.method(STATIC, name, '(I)I', (code) => code.int(60).op('iload_0', 'idiv', 'ireturn'));
  return [writer];
}

/** Runs `spoil` before each call of a method of the compiler's. */
function before(object, name, spoil) {
  const original = object[name];
  vi.spyOn(object, name).mockImplementation(function (...args) {
    spoil(this, ...args);
    return original.apply(this, args);
  });
}

function failIf(condition) {
  if (condition) throw new Error('no luck');
}

/** Returns a function that says whether the bad method is in the module that is being made. */
function watchBatches() {
  let [latest, spoiled] = [];
  before(Batch.prototype, 'add', (batch, name) => {
    latest = batch;
    if (name.includes('bad')) spoiled = batch;
  });
  return () => latest === spoiled;
}

const STAGES = {
  preparing: ({ engine }) => {
    before(engine, 'prepare', (_, { name, holder }) => failIf(name === 'bad' && holder.isInitialized));
  },
  parsing: () => before(MethodParser.prototype, 'parse', ({ frame }) => failIf(frame.method.name === 'bad')),
  optimizing: () => {
    let name;
    before(MethodParser.prototype, 'parse', ({ frame }) => (name = frame.method.name));
    before(Optimizer.prototype, 'run', () => failIf(name === 'bad'));
  },
  emitting: () =>
    before(FunctionWriter.prototype, 'writeTerminator', ({ entry }) => failIf(entry.state.method.name === 'bad')),
  // The function leaves two values too few on Wasm's stack.
  validating: () =>
    before(FunctionWriter.prototype, 'write', ({ entry, code }) => entry.state.method.name === 'bad' && code.op(0x6a)),
  installing: () => {
    const isSpoiled = watchBatches();
    before(WebAssembly.Table.prototype, 'set', (_, __, value) => failIf(value !== null && isSpoiled()));
  },
};

test.each(Object.keys(STAGES))(
  'a failure in %s leaves that method alone interpreted, with a warning',
  async (stage) => {
    const vm = await FakeVm.create(classes(), { profiles: true });
    const { runtime } = vm;
    const [warnings, compiled] = [[], []];
    runtime.options.warn = (line) => warnings.push(line);
    runtime.compiler = new Jit(runtime, runtime.engine, {
      threshold: 30,
      exclude: ({ name }) => (/before|bad|after/.test(name) ? undefined : 'it stands for the test'),
      listener: { compiled: ({ method }) => compiled.push(method.name) },
    });
    await vm.call('T.all', 1);
    STAGES[stage](runtime);
    expect(await vm.callEach('T.all', repeat(100, [[7]]))).toEqual(repeat(100, [8]));
    expect(warnings).toEqual([
      expect.stringMatching(/^Tazza VM warning: int T.bad\(int\) stays interpreted: the compiler failed \(.+\)$/),
    ]);
    expect(compiled).toEqual(['before', 'after']);
    expect(await vm.callEach('T.after', [[0], [4]])).toEqual(['ArithmeticException', 15]);
  },
);

test('in any other test a failure of the compiler fails the test', async () => {
  const vm = await compilingVm(classes());
  STAGES.parsing();
  await expect(vm.callEach('T.all', repeat(100, [[7]]))).rejects.toThrow('the compiler failed (no luck)');
});
