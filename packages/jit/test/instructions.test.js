// Compiled code gives the results that the interpreter's tests expect.
import { share } from '@tazza/testkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { arithmeticClass, INSTRUCTIONS } from '../../interpreter/test/arithmetic.js';
import { CASES } from '../../interpreter/test/cases.js';
import { PREFIXES, STATIC, type } from '../../interpreter/test/fake-vm.js';
import { compilingVm, repeat, TIERS } from './fake-vm.js';

const isCompiled = (vm, name) => vm.compiled.some(({ method }) => method.name === name);

/** Its methods take the number of a list of operands, and have those as constants. */
function foldingClass() {
  const writer = type('Folding');
  const constant = (value, letter) => ({ F: { float: value }, D: { double: value } })[letter] ?? value;
  for (const { mnemonic, pops, pushes, operands } of INSTRUCTIONS) {
    const labels = operands.map((_, index) => String(index));
    writer.method(STATIC, mnemonic, `(I)${pushes}`, (code) => {
      code.op('iload_0').tableswitch(0, labels, '0');
      operands.forEach((values, index) => {
        code.label(labels[index]);
        values.forEach((value, at) => code.ldc(constant(value, pops[at])));
        code.op(mnemonic, `${PREFIXES[pushes]}return`);
      });
    });
  }
  return writer;
}

describe.each([
  ['variables', arithmeticClass(), (values) => values],
  ['constants', foldingClass(), (_, index) => [index]],
])('arithmetic on %s', (_, writer, argumentsFor) => {
  let vm;
  const options = { threshold: TIERS.eager, optimizations: { pruneBranches: false } };
  beforeAll(async () => (vm = await compilingVm([writer], options)));
  test.each(INSTRUCTIONS)('$mnemonic', async ({ mnemonic, operands, results }) => {
    const calls = operands.map(argumentsFor);
    await vm.callEach(`${writer.name}.${mnemonic}`, repeat(30, [calls[1]]));
    expect(isCompiled(vm, mnemonic)).toBe(true);
    expect(await vm.callEach(`${writer.name}.${mnemonic}`, calls)).toEqual(results);
  });
});

test.each(['lcmp', 'fcmpl', 'fcmpg', 'dcmpl', 'dcmpg'])('%s fused with each branch', async (name) => {
  const { pops, operands, results } = INSTRUCTIONS.find(({ mnemonic }) => mnemonic === name);
  const jumps = ['ifeq', 'ifne', 'iflt', 'ifge', 'ifgt', 'ifle'];
  const load = `${PREFIXES[pops[0]]}load`;
  const main = type('T').method(STATIC, 'f', `(${pops})I`, (code) => {
    code.op('iconst_0');
    jumps.forEach((jump, bit) => {
      code
        .local(load, 0)
        .local(load, pops[0] === 'F' ? 1 : 2)
        .op(name)
        .jump(jump, jump);
      code
        .int(1 << bit)
        .op('ior')
        .label(jump);
    });
    code.op('ireturn');
  });
  const vm = await compilingVm([main], { threshold: TIERS.eager, optimizations: { pruneBranches: false } });
  const untaken = { [-1]: 0b011001, 0: 0b010110, 1: 0b100101 };
  expect(await vm.callEach('T.f', repeat(2, operands))).toEqual(repeat(2, results).map((order) => untaken[order]));
  expect(isCompiled(vm, 'f')).toBe(true);
});

const MODES = [
  ...Object.entries(TIERS).map(([name, threshold]) => [name, { threshold }]),
  ['with short slices and frequent collections', { sliceFuel: 50, collectEvery: 1024 }],
];

describe.each(CASES)('$name', ({ name, classes, calls, isCompiled: isExpected }) => {
  test.each(share(name, MODES))('%s', async (_, options) => {
    const vm = await compilingVm(classes, options);
    const isSlow = (call) => call.at(-1) === 'StackOverflowError';
    // The code is made for the first call, and meets the others later.
    const all = [
      ...repeat(120, [calls[0]]),
      ...calls,
      ...repeat(
        40,
        calls.filter((call) => !isSlow(call)),
      ),
      ...calls,
    ];
    const results = await vm.callEach(
      'T.f',
      all.map((call) => call.slice(0, -1)),
    );
    expect(results).toEqual(all.map((call) => call.at(-1)));
    expect(vm.heldMonitors).toBe(0);
    expect(isCompiled(vm, 'f'), vm.declined.join()).toBe(isExpected);
  });
});
