import { expect, test } from 'vitest';
import { STATIC } from '../../interpreter/test/fake-vm.js';
import { Tuning } from '../src/tuning.ts';
import { compilingVm, repeat, TIERS } from './fake-vm.js';
import { main, summing, warm } from './warm.js';

test('a deferring compiler queues hot methods, and compiles a batch of them when asked', async () => {
  const names = Array.from({ length: Tuning.batchSize + 5 }, (_, index) => `g${index}`);
  const writer = main('(I)I', (code) => {
    code.op('iload_0');
    for (const name of names) code.invoke('invokestatic', 'T', name, '(I)I');
    code.op('ireturn');
  });
  for (const name of names) writer.method(STATIC, name, '(I)I', (code) => code.iinc(0, 1).op('iload_0', 'ireturn'));
  const vm = await compilingVm([writer], { sliceFuel: 200 });
  const jit = vm.runtime.compiler;
  jit.isDeferring = true;
  expect(await vm.callEach('T.f', repeat(200, [[1]]))).toEqual(repeat(200, [names.length + 1]));
  expect(vm.modules).toEqual([]);

  expect([jit.compileQueued(), vm.modules.length]).toEqual([true, 1]);
  expect([jit.compileQueued(), vm.modules.length]).toEqual([false, 2]);
  expect([jit.compileQueued(), vm.modules.length]).toEqual([false, 2]);
  expect(vm.compiled.map(({ method }) => method.name).sort()).toEqual(['f', ...names].sort());
  expect(await vm.call('T.f', 2)).toBe(names.length + 2);
});

test('a long loop stays interpreted, and its method waits in the queue', async () => {
  const vm = await compilingVm([summing((code) => code.op('iload_1', 'iaload'))], { sliceFuel: 5000 });
  const jit = vm.runtime.compiler;
  jit.isDeferring = true;
  expect([await vm.call('T.f', 100_000, 0), vm.compiled]).toEqual([700_000, []]);
  jit.compileQueued();
  expect(vm.compiled.map(({ method, loopBci }) => [method.name, loopBci])).toEqual([['f', undefined]]);
});

test.each([
  ['it is asked', (jit) => jit.compileQueued()],
  ['it stops deferring', (jit) => (jit.isDeferring = false)],
])('quick code that gets hot is kept until %s', async (_, resume) => {
  const classes = [summing((code) => code.op('iload_2', 'iaload'))];
  const vm = await warm(classes, [3, 0], { threshold: TIERS.quick, sliceFuel: 500 });
  const jit = vm.runtime.compiler;
  jit.isDeferring = true;
  expect(await vm.callEach('T.f', repeat(2000, [[10, 0]]))).toEqual(repeat(2000, [70]));
  expect([vm.invalidated, vm.compiled.map(({ isQuick }) => isQuick)]).toEqual([[], [true]]);
  resume(jit);
  expect(await vm.callEach('T.f', repeat(200, [[10, 0]]))).toEqual(repeat(200, [70]));
  const methods = vm.compiled.filter(({ loopBci }) => loopBci === undefined);
  expect([vm.invalidated, methods.map(({ isQuick }) => isQuick)]).toEqual([['f: it is hot'], [true, false]]);
});
