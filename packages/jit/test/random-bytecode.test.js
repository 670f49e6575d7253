// The interpreter is the oracle here. `FIRST` and `COUNT` in the environment choose other classes.
import { beforeAll, expect, test } from 'vitest';
import { FakeVm } from '../../interpreter/test/fake-vm.js';
import { compilingVm, TIERS } from './fake-vm.js';
import { randomClass, supportClasses } from './random-bytecode.js';

const { FIRST = 0, COUNT = 60 } = process.env;
const names = Array.from({ length: COUNT }, (_, index) => `R${Number(FIRST) + index}`);
const classes = [...supportClasses(), ...names.map(randomClass)];

/** One input until the code is compiled, then others, with a few long runs that enter loops from the interpreter. */
const calls = Array.from({ length: 180 }, (_, call) => [call < 100 ? 1 : (call % 9) - 2, call % 50 === 49 ? 900 : 6]);
const expected = new Map();

beforeAll(async () => {
  const vm = await FakeVm.create(classes);
  for (const name of names) expected.set(name, await vm.callEach(`${name}.f`, calls));
});

test('most calls return, and many results differ', () => {
  const results = [...expected.values()].flat();
  expect(results.filter((result) => typeof result === 'number').length).toBeGreaterThan(results.length / 2);
  expect(new Set(results).size).toBeGreaterThan(names.length * 2);
});

test.each([
  ...Object.entries(TIERS).map(([name, threshold]) => [name, { threshold }]),
  ['with short slices and frequent collections', { sliceFuel: 40, collectEvery: 8192 }],
])('compiled code agrees with the interpreter: %s', { timeout: 3000 * COUNT }, async (_, options) => {
  const vm = await compilingVm(classes, options);
  for (const name of names) {
    const results = await vm.callEach(`${name}.f`, calls).catch((error) => error.stack);
    expect(results, name).toEqual(expected.get(name));
    expect(vm.heldMonitors, name).toBe(0);
  }
  const compiled = vm.compiled.filter(({ method }) => method.name === 'f');
  expect(new Set(compiled.map(({ method }) => method)).size).toBe(names.length);
  expect(compiled.filter(({ loopBci }) => loopBci !== undefined).length).toBeGreaterThan(names.length / 20);
  expect(vm.invalidated.length).toBeGreaterThan(names.length / 20);
});
