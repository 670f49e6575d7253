import { Access } from '@tazza/classfile';
import { langError } from '@tazza/loader';
import { libraryClass, SAFEPOINT } from '@tazza/runtime';
import { pure, required, specialized } from '@tazza/semantics';
import { add, eqz, Op, seq, Type, when } from '@tazza/wasm';
import { expect, test } from 'vitest';
import { OBJECT, STATIC, type } from '../../interpreter/test/fake-vm.js';
import { compilingVm, repeat } from './fake-vm.js';

/** `T.f(x)` runs `body`, which calls the native `T.g`. It has been compiled, by calls with 1. */
async function calling(descriptor, declaration, body, options) {
  const callG = (code) => code.invoke('invokestatic', 'T', 'g', descriptor);
  const writer = type('T')
    .method(STATIC | Access.Native, 'g', descriptor)
    .method(STATIC, 'f', '(I)I', (code) => (body ? body(code, callG) : callG(code.op('iload_0'))).op('ireturn'));
  const natives = [libraryClass('T', { [`static g${descriptor}`]: declaration })];
  const vm = await compilingVm([writer], { natives, ...options });
  await vm.callEach('T.f', repeat(150, [[1]]));
  expect(vm.compiled.map(({ method }) => method.name)).toContain('f');
  return vm;
}

const hasFrame = ({ thread: { stack } }) => Number(stack.methodOf(stack.top)?.name === 'g');

test.each([
  ['reads', 0],
  ['throws', 0],
  ['pauses', 0],
  ['walksStack', 1],
  ['blocks', 1],
])('a body that %s has %i frames', async (effect, frames) => {
  const vm = await calling('(I)I', { [effect]: hasFrame });
  expect(await vm.call('T.f', 1)).toBe(frames);
});

test('a direct call passes every type', async () => {
  let seen;
  const reads = ({ strings }, string, ...rest) => ((seen = [strings.read(string), ...rest]), 2 ** 32 + 7);
  const body = (code, callG) =>
    callG(code.ldc('text').op('iload_0', 'i2l', 'iload_0', 'i2f', 'iload_0', 'i2d', 'iload_0')).op('l2i');
  const vm = await calling(`(${OBJECT}JFDI)J`, { reads }, body);
  expect(await vm.call('T.f', -3)).toBe(7);
  expect(seen).toEqual(['text', -3n, -3, -3, -3]);
});

test('a body that throws runs once, and is at the top of the stack trace', async () => {
  let runs = 0;
  const throws = (_, value) => {
    if (value > 0) return value;
    runs++;
    throw langError('IllegalArgumentException');
  };
  const vm = await calling('(I)I', { throws });
  const stacks = [];
  const { runtime } = vm;
  runtime.natives.bind(runtime.method('java/lang/Throwable', 'fillInStackTrace'), (_, thrown) => {
    const names = [];
    runtime.findMethod(({ name }) => void names.push(name));
    stacks.push(names.filter((name) => name === 'f' || name === 'g'));
    return thrown;
  });
  expect(await vm.callEach('T.f', [[2], [0], [3]])).toEqual([2, 'IllegalArgumentException', 3]);
  expect({ runs, stacks }).toEqual({ runs: 1, stacks: [['g', 'f']] });
});

test('a body may pause, and objects move meanwhile', async () => {
  function* slowly(vm, handle) {
    yield SAFEPOINT;
    yield* vm.collector.collectFully('a test');
    return vm.strings.read(handle.object).length;
  }
  const pauses = (vm, string, isQuick) => (isQuick ? 0 : slowly(vm, vm.handle(string)));
  const vm = await calling(`(${OBJECT}I)I`, { pauses }, (code, callG) =>
    callG(code.int(10).ldc('text').op('iload_0')).op('iadd'),
  );
  expect(await vm.callEach('T.f', [[1], [0], [1]])).toEqual([10, 14, 10]);
  expect(vm.thread.handles).toHaveLength(0);
});

test('what a body allocates is collected', async () => {
  const allocates = ({ strings }, value) => strings.create('x'.repeat(20_000 + value));
  const body = (code, callG) => callG(code.op('iload_0')).invoke('invokevirtual', 'java/lang/String', 'length', '()I');
  const vm = await calling('(I)Ljava/lang/String;', { allocates }, body);
  expect(await vm.callEach('T.f', repeat(1000, [[2]]))).toEqual(repeat(1000, [20_002]));
});

test('compiled code follows a later binding', async () => {
  const vm = await calling('(I)I', { pure: () => 1 });
  const { natives } = vm.runtime;
  const method = vm.runtime.method('T', 'g');
  natives.bind(method, (_, value) => value + 1);
  expect(await vm.call('T.f', 5)).toBe(6);
  natives.bind(method, undefined);
  expect(await vm.call('T.f', 5)).toBe(1);
});

test('an intrinsic is inlined until it fails, and calls its helper', async () => {
  const twice = { name: 'twice', params: [Type.I32], result: Type.I32, body: (_, value) => [add(value, value)] };
  const intrinsic = pure((context, value) => seq(when(eqz(value), context.fail), context.call(twice, value)), twice);
  const vm = await calling('(I)I', { intrinsic, pure: () => -1 });
  expect(await vm.callEach('T.f', [[5], [0], [6]])).toEqual([10, -1, 12]);
  expect(vm.invalidated).toContain('f: failed intrinsic');
});

test('a specialization holds until its guess fails', async () => {
  const intrinsic = specialized((site, value) => {
    site.assume(site.operation(Op.I32LtS, site.int(0), value));
    return site.int(1);
  });
  const vm = await calling('(I)I', { intrinsic, pure: () => 2 });
  expect(await vm.callEach('T.f', [[5], [0], ...repeat(300, [[5]])])).toEqual([1, ...repeat(301, [2])]);
  expect(vm.invalidated).toEqual(['f: failed intrinsic']);
});

test('with intrinsics off, only one that is required is used', async () => {
  const results = [];
  for (const wrap of [(same) => same, required]) {
    const intrinsic = wrap(
      specialized(
        (site) => site.int(1),
        pure(() => 2),
      ),
    );
    const vm = await calling('(I)I', { intrinsic, pure: () => 3 }, undefined, { optimizations: { intrinsics: false } });
    results.push(await vm.call('T.f', 1));
  }
  expect(results).toEqual([2, 1]);
});
