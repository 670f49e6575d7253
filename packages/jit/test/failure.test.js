import { expect, test } from 'vitest';
import { FakeVm, STATIC, type } from '../../interpreter/test/fake-vm.js';
import { Jit } from '../src/index.ts';

test('a method on which the compiler fails stays interpreted, with a warning, and others are still compiled', async () => {
  const twice = (code) => code.op('iload_0', 'iconst_2', 'imul', 'ireturn');
  const vm = await FakeVm.create([type('T').method(STATIC, 'f', '(I)I', twice).method(STATIC, 'g', '(I)I', twice)], {
    profiles: true,
  });
  const [warnings, compiled] = [[], []];
  vm.runtime.options.warn = (line) => warnings.push(line);
  vm.runtime.compiler = new Jit(vm.runtime, vm.runtime.engine, {
    threshold: 0,
    exclude: ({ holder }) => (holder.name === 'T' ? undefined : 'it stands for the test'),
    listener: { compiled: ({ method }) => compiled.push(method.name) },
    beforeCompiling() {
      if (warnings.length === 0) throw new Error('no luck');
    },
  });
  expect(await vm.callEach('T.f', [[1], [2]])).toEqual([2, 4]);
  expect(await vm.callEach('T.g', [[3], [4]])).toEqual([6, 8]);
  expect(warnings).toEqual(['Tazza VM warning: int T.f(int) stays interpreted: the compiler failed (no luck)']);
  expect(compiled).toEqual(['g']);
});
