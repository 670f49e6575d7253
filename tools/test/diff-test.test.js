import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { newFolder, share, testJdks } from '@tazza/testkit';
import { beforeAll, expect, test } from 'vitest';
import { compare } from '../diff-test/compare.js';
import { FEATURES } from '../diff-test/features/index.js';
import { generate } from '../diff-test/generate.js';
import { Batch, MODES, sourceOf } from '../diff-test/run.js';
import { shrink } from '../diff-test/shrink.js';
import { render } from '../diff-test/tree.js';

const COUNT = 12;
const BUILD = fileURLToPath(new URL('../../apps/cli/build.js', import.meta.url));
const folder = newFolder();
const tools = { jdk: testJdks()[0], folder, tazza: join(folder, 'dist/tazza.js') };
const treeOf = (key) => generate(key, tools.jdk.feature, []);
const run = (tazza, mode) =>
  [...compare({ ...tools, tazza }, { seed: 'quick', features: [], count: COUNT, modes: { mode } })][0];

beforeAll(() => void execFileSync(process.execPath, [BUILD, join(folder, 'dist')]));

test.each(share('differential', Object.keys(MODES)))(
  "plain programs give HotSpot's results: %s",
  { timeout: 600_000 },
  (mode) => {
    const { differences, events } = run(tools.tazza, MODES[mode]);
    expect(differences).toEqual([]);
    if (mode === 'interpreted') return expect(events.compiled).toBe(0);
    expect(events.compiled).toBe(COUNT);
    expect(events.deoptimized).toBeGreaterThan(COUNT / 3);
    if (mode !== 'quick') expect(events.optimized).toBeGreaterThan(COUNT * 0.8);
  },
);

test('a wrong result, a crash and a failure of the compiler are each blamed on one program', () => {
  const fake = join(folder, 'fake.cjs');
  writeFileSync(
    fake,
    `const folder = process.argv.at(-3);
    const lines = require('node:fs').readFileSync(folder + '/hotspot.txt', 'utf8').split('\\n');
    for (let number = Number(process.argv.at(-1)); number < ${COUNT}; number++) {
      if (number === 7) throw new Error('broken');
      if (number === 9) console.error('Tazza VM warning: void P9.m0() stays interpreted: the compiler failed (why)');
      console.log(number === 10 ? 'result 0' : lines[number]);
      console.error('program done');
    }`,
  );
  expect(run(fake, []).differences).toMatchObject([
    { number: 7, actual: expect.stringMatching(/^crash: .*broken/s) },
    { number: 9, actual: expect.stringContaining('the compiler failed (why)') },
    { number: 10, actual: 'result 0' },
  ]);
});

test('a program depends on its key alone', () => {
  expect(render(treeOf('a'))).toBe(render(treeOf('a')));
  expect(render(treeOf('a'))).not.toBe(render(treeOf('b')));
});

/** What each feature leaves in a program's source. */
const SIGNS = {
  varHandles: /\.getAnd/,
  methodHandles: /\.invoke/,
  callSites: /\.apply\(/,
  patterns: /case (Pair|Leaf|A )/,
  intrinsics: /\bEDGES\[/,
  monitors: /synchronized \(lock/,
  threads: /new Team\(/,
  longWork: /int size\d/,
};

/** A program for each feature that the JDK has, with a test of whether a text still shows it. */
function featured() {
  const names = Object.keys(FEATURES).filter((name) => tools.jdk.feature >= (FEATURES[name].release ?? 0));
  return names.map((name) => {
    const shows = (text) => SIGNS[name].test(sourceOf(text, 'P'));
    const trees = Array.from({ length: 8 }, (_, key) => generate(`${name} ${key}`, tools.jdk.feature, [name]));
    return { tree: trees.find((tree) => shows(render(tree))), shows };
  });
}

test("each feature gives HotSpot's results in optimized code", { timeout: 600_000 }, () => {
  const batch = new Batch(
    tools,
    featured().map(({ tree }) => render(tree)),
  );
  const { results, log } = batch.run(MODES.optimized);
  expect(results).toEqual(batch.expected);
  for (const number of results.keys()) expect(log).toMatch(new RegExp(`P${number}::m\\d.* bytes of Wasm$`, 'm'));
});

test('shrinking keeps a feature, and drops the members that are no longer used', { timeout: 600_000 }, () => {
  const small = featured().map(({ tree, shows }) => shrink(tree, (texts) => texts.map(shows)));
  for (const source of small.map((text) => sourceOf(text, 'P'))) {
    for (const [, name] of source.matchAll(/static .* ([Hf]\d+)[;(]/g))
      expect(source.split(new RegExp(`\\b${name}\\b(?! =)`)).length, name).toBeGreaterThan(2);
  }
  expect(new Batch(tools, small).expected).toHaveLength(small.length);
});

test('shrinking keeps the failure, and a program that compiles', () => {
  const fails = (text) => /loop\d+: /.test(text);
  const trees = ['a', 'b', 'c', 'd'].map(treeOf).filter((tree) => fails(render(tree)));
  const small = trees.map((tree) => shrink(tree, (texts) => texts.map(fails)));
  expect(small.map((text) => text.match(/loop\d+: /g).length)).toContain(1);
  for (const [index, text] of small.entries()) expect(text.length).toBeLessThan(render(trees[index]).length * 0.8);
  expect(new Batch(tools, small).expected).toHaveLength(trees.length);
});
