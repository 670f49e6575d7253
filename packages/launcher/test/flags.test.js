// The sorting of HotSpot's flags, held against the installed JDKs.
import { readdirSync, readFileSync } from 'node:fs';
import { testJdks } from '@tazza/testkit';
import { listFlags } from '@tazza/vm';
import { expect, test } from 'vitest';
import { flagsOfHotSpot } from '../../../tools/hotspot-flags/list.js';
import { isTuning } from '../../../tools/hotspot-flags/tuning.js';
import { acceptedFlags, whyUnavailable, workingFlagSets } from '../src/flags/parse-flag.ts';

const working = workingFlagSets().flatMap((set) => Object.keys(set.declarations()));
const unavailable = whyUnavailable();

// The table is of x86-64, and other processors have flags of their own.
test.runIf(process.arch === 'x64').each(testJdks())('every flag of JDK $feature is known, and sorted', ({ home }) => {
  const names = flagsOfHotSpot(home).map(({ name }) => name);
  expect(names.length).toBeGreaterThan(700);
  expect(
    names.filter((name) => !acceptedFlags().has(name)),
    'run tools/hotspot-flags.js',
  ).toEqual([]);
  const isSorted = (name) => working.includes(name) || unavailable.has(name) || isTuning(name);
  expect(names.filter((name) => !isSorted(name))).toEqual([]);
});

test('no flag both works and is unavailable', () => {
  expect(working.filter((name) => unavailable.has(name))).toEqual([]);
});

function sources() {
  const root = new URL('../../', import.meta.url);
  return readdirSync(root).flatMap((folder) =>
    readdirSync(new URL(`${folder}/src`, root), { recursive: true })
      .filter((name) => name.endsWith('.ts') && !name.endsWith('hotspot-flags.ts'))
      .map((name) => new URL(`${folder}/src/${name}`, root))
      .map((url) => ({ url, text: readFileSync(url, 'utf8') })),
  );
}

test('something reads each flag that is said to work', () => {
  const code = sources()
    .map(({ text }) => text.replace(/\/\*.*?\*\/|\/\/.*?$|^ +\w+: \{\s+type: '.*?\},$/gms, ''))
    .join('\n');
  // These names are put together where they are read.
  const composed = /RAMFraction$/;
  expect(working.filter((name) => !composed.test(name) && !new RegExp(`\\b${name}\\b`).test(code))).toEqual([]);
});

test('no flag is declared twice', () => {
  expect(working.filter((name, index) => working.indexOf(name) !== index)).toEqual([]);
});

test('a flag that HotSpot has takes the same kind of value', () => {
  const kindOf = (type) => /^(bool|double|ccstr)/.exec(type)?.[0] ?? 'whole number';
  const differing = [...listFlags(workingFlagSets())].filter(
    ([name, { type }]) => kindOf(type) !== kindOf(acceptedFlags().get(name).type),
  );
  expect(differing).toEqual([]);
});

test('every set that a package declares is listed', async () => {
  const files = sources().filter(({ text }) => /= declareFlags\(/.test(text));
  const modules = await Promise.all(files.map(({ url }) => import(url.href)));
  const declared = modules.flatMap(Object.values).flatMap((set) => Object.keys(set.declarations?.() ?? {}));
  expect(declared.sort()).toEqual(working.toSorted());
});
