// What small objects hold outside the heap is freed long before the heap fills.
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { testJdks } from '../../../../tools/test-jdk.js';
import { Workbench } from '../harness.js';

const [jdk] = testJdks();
const bench = new Workbench();
let classes;
beforeAll(async () => {
  const sources = ['Churn'].map((name) => fileURLToPath(new URL(`${name}.java`, import.meta.url)));
  [classes] = await Promise.all([bench.compile(jdk, sources), bench.build()]);
});
afterAll(() => bench.remove());

/** Each line of the output is a name and some figures. */
async function figuresOf(...args) {
  const { status, stdout, stderr } = await bench.tazza(jdk, ['-cp', classes, ...args]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const lines = stdout.trim().split('\n');
  return Object.fromEntries(lines.map((line) => line.split(' ')).map(([name, ...rest]) => [name, rest.map(Number)]));
}

test('dropped classes, their code and their loaders do not pile up', async () => {
  const { hot, named, hidden, empty } = await figuresOf('Churn');
  for (const [megabytes] of [hot, named, hidden, empty]) expect(megabytes).toBeLessThan(5);
  // Their metadata alone would bring no collection about.
  expect(hot[1]).toBeGreaterThan(100);
  for (const [, unloaded] of [named, hidden]) expect(unloaded).toBeGreaterThan(2500);
});
