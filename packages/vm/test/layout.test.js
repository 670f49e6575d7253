import { builtInCollectors, reservationFor } from '@tazza/heap-gc';
import { expect, test } from 'vitest';
import { planLayout } from '../src/layout.ts';

const MiB = 2 ** 20;
const GiB = 2 ** 30;

async function plan(name, options, machineMemory) {
  const collector = await builtInCollectors[name]();
  const warnings = [];
  const layout = planLayout(options, collector, machineMemory, (text) => warnings.push(text));
  expect(layout.heapStart % MiB).toBe(0);
  expect(layout.heapStart + reservationFor(collector, layout.maxSize)).toBeLessThanOrEqual(layout.memorySize);
  expect(layout.memorySize).toBeLessThanOrEqual(4 * GiB);
  return { ...layout, warnings };
}

test('the default heap is a quarter of the machine, up to 2 GiB, and no less than -Xms', async () => {
  expect(await plan('serial', {}, 2 * GiB)).toMatchObject({ maxSize: 512 * MiB, warnings: [] });
  expect(await plan('serial', {}, 64 * GiB)).toMatchObject({ maxSize: 2 * GiB, warnings: [] });
  expect(await plan('serial', { initialHeapSize: GiB }, 2 * GiB)).toMatchObject({ initialSize: GiB, maxSize: GiB });
});

// The sizes in MiB are those of HotSpot's -XX:+PrintFlagsFinal, but for its coarser rounding.
test.each([
  [{ MaxRAM: GiB, MaxRAMPercentage: 15 }, { maxSize: 154 }],
  [{ MaxRAM: 100 * MiB }, { maxSize: 50 }],
  [{ MaxRAM: 200 * MiB, MinRAMPercentage: 30, MaxRAMPercentage: 90 }, { maxSize: 60 }],
  [{ MaxRAM: 400 * MiB }, { maxSize: 125 }],
  [
    { MaxRAMFraction: 2, InitialRAMPercentage: 12.5 },
    { maxSize: 2048, initialSize: 512 },
  ],
  [{ MaxRAMPercentage: 60 }, { maxSize: 2458 }],
  [{ ErgoHeapSizeLimit: 300 * MiB }, { maxSize: 300 }],
  [
    { MaxRAM: GiB, MinHeapSize: 512 * MiB },
    { maxSize: 512, initialSize: 512 },
  ],
])('on a machine of 4 GiB, %j gives %j', async (given, expected) => {
  const flags = new Map(Object.entries(given).map(([name, value]) => [name, String(value)]));
  const { maxSize, initialSize, warnings } = await plan('serial', { flags }, 4 * GiB);
  expect({ maxSize: maxSize / MiB, initialSize: initialSize / MiB }).toMatchObject(expected);
  expect(warnings).toEqual([]);
});

test('a share of a large machine leaves the room for classes and buffers', async () => {
  const layout = await plan('serial', { flags: new Map([['MaxRAMPercentage', '75']]) }, 64 * GiB);
  expect(layout).toMatchObject({ heapStart: GiB, warnings: [expect.stringContaining('lowered')] });
});

test('a large limit on direct memory gets more room', async () => {
  const { heapStart } = await plan('serial', { maxHeapSize: 256 * MiB, maxDirectMemorySize: 1500 * MiB }, 8 * GiB);
  expect(heapStart).toBeGreaterThan(1500 * MiB);
  await plan('serial', { maxDirectMemorySize: 64 * GiB }, 8 * GiB);
});

test.each(Object.keys(builtInCollectors))('%s can have 3 GiB, and more is lowered with a warning', async (name) => {
  expect(await plan(name, { maxHeapSize: 3 * GiB }, GiB)).toMatchObject({ maxSize: 3 * GiB, warnings: [] });
  const { maxSize, initialSize, warnings } = await plan(name, { maxHeapSize: 16 * GiB, initialHeapSize: 8 * GiB }, GiB);
  expect(warnings).toEqual([expect.stringContaining(`lowered to ${maxSize / MiB} MiB`)]);
  expect(initialSize).toBe(maxSize);
});
