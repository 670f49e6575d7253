import { Access } from '@tazza/classfile';
import { MethodRecord } from '@tazza/loader';
import { libraryClass, PROBE_PADDING } from '@tazza/runtime';
import { callOnRun, elements, isOutside, lengthOf, pure, reads, spend } from '@tazza/semantics';
import { increase, load, ltS, Op, seq, Type, when, whileLoop } from '@tazza/wasm';
import { beforeAll, describe, expect, test } from 'vitest';
import { createInterpreter } from '../src/standalone.ts';
import { FakeVm, STATIC, type } from './fake-vm.js';

const { I32 } = Type;

/** Adds `count` bytes to a total. Each piece takes a whole slice. */
const SUM = {
  name: 'sum',
  params: [I32, I32, I32],
  result: I32,
  run: { count: 1, piece: 8, strides: () => [1], result: 'carried' },
  body: (_, at, count, total) => [
    spend(1000),
    whileLoop(count, increase(total, load(at, 0, Op.I32Load8U)), increase(at, 1), increase(count, -1)),
    total,
  ],
};
const sumOf = (context, bytes) =>
  seq(when(isOutside(bytes, 0, 0), context.fail), callOnRun(context, SUM, elements(bytes, 0), lengthOf(bytes), 0));
const unlessNegative = pure(({ fail }, value) => seq(when(ltS(value, 0), fail), 1));

/** Its bytecode answers -1, so a result shows which code ran. */
function library() {
  const writer = type('T').method(STATIC | Access.Native, 'native', '(I)I');
  for (const name of ['bytecode', 'replaced', 'unexplained'])
    writer.method(STATIC, name, '(I)I', (code) => code.int(-1).op('ireturn'));
  return writer.method(STATIC, 'sum', '([B)I', (code) => code.int(-1).op('ireturn'));
}

describe('a declared method', () => {
  let vm;
  const call = (name, argument) => vm.runtime.callStatic('T', name, argument);
  beforeAll(async () => {
    const declared = libraryClass('T', {
      'static native(I)I': { intrinsic: unlessNegative, pure: () => 2 },
      'static bytecode(I)I': { reason: 'a test', intrinsic: unlessNegative },
      'static replaced(I)I': { reason: 'a test', pure: () => 2 },
      'static unexplained(I)I': { intrinsic: unlessNegative, pure: () => 2 },
      'static sum([B)I': { reason: 'a test', intrinsic: reads(sumOf, SUM) },
    });
    vm = await FakeVm.create([library()], { natives: [declared], sliceFuel: 500 });
  });

  test.each([
    ['native', 'tries its intrinsic, and then its body', [1, 2]],
    ['bytecode', 'tries its intrinsic, and then its bytecode', [1, -1]],
    ['replaced', 'runs its body in place of its bytecode', [2, 2]],
    ['unexplained', 'keeps its bytecode, having no reason', [-1, -1]],
  ])('%s %s', async (name, _, results) => {
    expect([await call(name, 5), await call(name, -5)]).toEqual(results);
  });

  test('works on a long run in pieces, while another thread does the same', async () => {
    const upTo = (length) => Array.from({ length }, (_, index) => index + 1);
    const ended = [];
    const sum = async (length) => ended.push(await call('sum', upTo(length)));
    await Promise.all([sum(100), sum(20)]);
    expect(ended).toEqual([210, 5050]);
    expect([await call('sum', upTo(8)), await call('sum', null)]).toEqual([36, -1]);
  });

  test('runs its own code while it has a probe, and tells the debugger', async () => {
    const { runtime } = vm;
    const method = runtime.method('T', 'bytecode');
    const reached = [];
    const instructionReached = ({ name }, bci) => reached.push(`${name}@${bci}`);
    runtime.supervisor = new Proxy({ instructionReached }, { get: (own, name) => own[name] ?? (() => {}) });
    runtime.engine.enableProbes();
    expect(await call('bytecode', 5)).toBe(1);

    const probes = method.holder.data.arena.allocate(PROBE_PADDING + 4) + PROBE_PADDING;
    runtime.memory.u8[probes + 1] = 1;
    method.setWord(MethodRecord.probes, probes);
    expect(await call('bytecode', 5)).toBe(-1);
    expect(reached).toEqual(['bytecode@1']);
  });
});

test.each([
  [reads(sumOf), 'calls sum, but does not list it as a helper'],
  [reads(sumOf, SUM, { ...SUM }), 'two helpers are named sum'],
])('a mistake in an intrinsic is named: %#', async (intrinsic, message) => {
  const natives = [libraryClass('T', { 'static sum([B)I': { reason: 'a test', intrinsic } })];
  await expect(FakeVm.create([library()], { natives })).rejects.toThrow(message);
});

test('a mistake in a declaration is named', async () => {
  const cache = new Map();
  const run = async (natives) =>
    (await createInterpreter({ classes: [library()], natives, cache })).callStatic('T', 'native', 1);
  const declaring = (methods) => run([libraryClass('T', methods)]);
  expect(() => libraryClass({ T: {} })).toThrow(/expects the name of a class/);
  expect(() => libraryClass('T')).toThrow(/expects methods/);
  await expect(run([{ T: { native: () => 1 } }])).rejects.toThrow('expected an array of what libraryClass gives');
  await expect(declaring({ native: { pure: () => 1 } })).rejects.toThrow('expected a name and a descriptor');
  await expect(declaring({ 'static native(I)I': () => 1 })).rejects.toThrow('or a function under one of pure, reads');
});
