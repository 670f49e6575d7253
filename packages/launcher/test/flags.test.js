// The sorting of HotSpot's flags, held against the installed JDKs.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Tuning } from '../../../packages/jit/src/tuning.ts';
import { flagsOfHotSpot } from '../../../tools/hotspot-flags/list.js';
import { isTuning } from '../../../tools/hotspot-flags/tuning.js';
import { testJdks } from '../../../tools/test-jdk.js';
import { declareFlags, whyUnavailable } from '../../../packages/launcher/src/flags/parse-flag.ts';
import { COLLECTOR_FLAGS, workingFlags } from '../../../packages/launcher/src/flags/working-flags.ts';

const working = Object.values(workingFlags()).flatMap((flags) => flags.map(([name]) => name));
const unavailable = whyUnavailable();

// The table is of x86-64, and other processors have flags of their own.
test.runIf(process.arch === 'x64').each(testJdks())('every flag of JDK $feature is known, and sorted', ({ home }) => {
  const names = flagsOfHotSpot(home).map(({ name }) => name);
  expect(names.length).toBeGreaterThan(700);
  expect(
    names.filter((name) => !declareFlags().has(name)),
    'run tools/hotspot-flags.js',
  ).toEqual([]);
  const isSorted = (name) =>
    working.includes(name) || COLLECTOR_FLAGS.has(name) || unavailable.has(name) || isTuning(name);
  expect(names.filter((name) => !isSorted(name))).toEqual([]);
});

test('no flag both works and is unavailable', () => {
  expect(working.filter((name) => unavailable.has(name))).toEqual([]);
});

test('something reads each flag that is said to work', () => {
  const root = new URL('../../../', import.meta.url);
  const folders = ['apps/cli', ...readdirSync(new URL('packages', root)).map((name) => `packages/${name}`)];
  const sources = folders.flatMap((folder) =>
    readdirSync(new URL(`${folder}/src`, root), { recursive: true })
      .filter((name) => name.endsWith('.ts') && !name.startsWith('flags/'))
      .map((name) => readFileSync(new URL(`${folder}/src/${name}`, root), 'utf8')),
  );
  const code = sources.join('\n').replace(/\/\*.*?\*\/|\/\/.*?$/gms, '');
  // These names are put together where they are read.
  const composed = /RAM(Percentage|Fraction)$|^Unlock/;
  expect(working.filter((name) => !composed.test(name) && !new RegExp(`['.+]${name}\\b`).test(code))).toEqual([]);
});

test("the default that is shown for CompileThreshold is the JIT's", () => {
  expect(declareFlags().get('CompileThreshold').initial).toBe(String(Tuning.callThreshold));
});
