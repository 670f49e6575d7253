import { beforeAll, describe, expect, test } from 'vitest';
import { arithmeticClass, INSTRUCTIONS } from './arithmetic.js';
import { CASES } from './cases.js';
import { FakeVm } from './fake-vm.js';

describe('arithmetic', () => {
  let vm;
  beforeAll(async () => (vm = await FakeVm.create([arithmeticClass()])));
  test.each(INSTRUCTIONS)('$mnemonic', async ({ mnemonic, operands, results }) => {
    expect(await vm.callEach(`Arithmetic.${mnemonic}`, operands)).toEqual(results);
  });
});

describe.each([
  ['plain', {}],
  ['with profiles, short slices and frequent collections', { profiles: true, sliceFuel: 50, collectEvery: 1024 }],
])('%s', (_, options) => {
  test.each(CASES)('$name', async ({ classes, calls }) => {
    const vm = await FakeVm.create(classes, options);
    // The first call links each instruction, and the second runs what that left.
    const twice = [...calls, ...calls];
    const results = await vm.callEach(
      'T.f',
      twice.map((call) => call.slice(0, -1)),
    );
    expect(results).toEqual(twice.map((call) => call.at(-1)));
    expect(vm.heldMonitors).toBe(0);
  });
});
