import { expect, test } from 'vitest';
import { Budget } from '../src/budget.ts';
import { builtInCollectors, Header } from '../src/index.ts';
import { MockVm } from '../src/testing/index.ts';

const MiB = 2 ** 20;

async function start(name, settings) {
  const texts = Object.fromEntries(Object.entries(settings).map(([flag, value]) => [flag, String(value)]));
  return new MockVm(await builtInCollectors[name](), { initialSize: 96 * MiB, maxSize: 96 * MiB, settings: texts });
}

/** The MiB that are allocated between two young collections, once eden has settled. */
async function edenOf(name, settings) {
  const vm = await start(name, settings);
  while (vm.events.length < 6) vm.newArray(vm.bytes, 8000);
  const { kind, usedBefore, usedAfter } = vm.events.at(-1);
  expect(kind).toBe('young');
  return (usedBefore - usedAfter) / MiB;
}

test.each(['serial', 'cms', 'g1'])('flags size the eden of %s', async (name) => {
  expect(await edenOf(name, { NewSize: 20 * MiB, MaxNewSize: 20 * MiB })).toBeCloseTo(16, 0);
  expect(await edenOf(name, { NewSize: 20 * MiB, MaxNewSize: 20 * MiB, SurvivorRatio: 2 })).toBeCloseTo(10, 0);
  expect(await edenOf(name, { NewRatio: 7 })).toBeCloseTo(9.6, 0);
  expect(await edenOf(name, { MaxNewSize: MiB })).toBeLessThanOrEqual(1);
});

test.each(['serial', 'g1'])('%s can fill its heap when the young generation is asked to be larger', async (name) => {
  const vm = await start(name, {
    NewSize: 999 * MiB,
    MaxNewSize: 999 * MiB,
    SurvivorRatio: 1,
    MaxTenuringThreshold: 16,
  });
  const [root] = vm.roots;
  vm.write(root, vm.newArray(vm.objects, 8000));
  for (let index = 0; index < 8000; index++) {
    const array = vm.newArray(vm.bytes, 8000);
    vm.heap.storeReference(vm.read(root), vm.read(root) + Header.elements + 4 * index, array);
  }
  expect(vm.heap.used).toBeGreaterThan(8000 * 8000);
});

test.each([
  [{}, 264],
  [{ MaxHeapFreeRatio: '20' }, 127],
  [{ MinHeapFreeRatio: '80' }, 505],
  [{ SoftMaxHeapSize: String(150 * MiB) }, 150],
])('with 100 MiB alive, %j gives a heap of %i MiB', (settings, size) => {
  const budget = new Budget(8 * MiB, 1024 * MiB, settings);
  budget.resize(100 * MiB);
  expect(Math.abs(budget.size / MiB - size)).toBeLessThanOrEqual(1);
});
