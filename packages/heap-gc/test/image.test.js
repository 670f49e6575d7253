import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { builtInCollectors, elementSlot, Header, MiB } from '../src/index.ts';
import { MockVm } from '../src/testing/index.ts';

/** The words from one reference to the next, around those at which their code grows by a byte. */
const GAPS = [1, 1, 254, 255, 256, 509, 510, 511, 1, 5000];

/** The first root gets an array that has a numbered object at each of the indices. */
async function heapWith(indices) {
  const vm = new MockVm(await builtInCollectors.epsilon());
  const [array, shape] = [vm.newArray(vm.objects, indices.at(-1) + 1), vm.defineShape({ size: 16 })];
  vm.write(vm.roots[0], array);
  for (const index of indices) {
    vm.write(elementSlot(array, index), vm.newInstance(shape));
    vm.write(vm.read(elementSlot(array, index)) + Header.SIZE, index);
  }
  return vm;
}

function sums(gaps) {
  let sum = 0;
  return gaps.map((gap) => (sum += gap));
}

test.each([
  ['serial', MiB],
  ['serial', 2 ** 31],
  ['g1', MiB],
])('%s at %i finds references however far apart they are', async (name, start) => {
  const indices = sums(GAPS);
  const vm = new MockVm(await builtInCollectors[name](), { start, stress: { verify: true } });
  vm.restore(await heapWith(indices));
  vm.heap.collect({ cause: 'Test' });
  const array = vm.read(vm.roots[0]);
  const elements = Array.from({ length: indices.at(-1) + 1 }, (_, index) => vm.read(elementSlot(array, index)));
  expect(elements.filter(Boolean).map((object) => vm.read(object + Header.SIZE))).toEqual(indices);
});

test('saying where the references are adds next to nothing to a compressed image', async () => {
  const vm = await heapWith([20_000]);
  const array = vm.read(vm.roots[0]);
  for (let index = 0; index < 20_000; index++) vm.write(elementSlot(array, index), array);
  expect(gzipSync(vm.heap.exportImage()).length).toBeLessThan(1000);
});

test('an image that is cut short is refused', async () => {
  const image = (await heapWith([1])).heap.exportImage();
  const { heap } = new MockVm(await builtInCollectors.serial());
  expect(() => heap.importImage(image.subarray(0, -4))).toThrow('not a heap image, or a truncated one');
});
