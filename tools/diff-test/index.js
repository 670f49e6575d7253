// The command line. See README.md.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { testJdks } from '../test-jdk.js';
import { compare, reduce } from './compare.js';
import { FEATURES } from './features/index.js';
import { MODES, sourceOf } from './run.js';

const USAGE = `Usage: node tools/diff-test/index.js [--count N] [--first N] [OPTIONS]
       node tools/diff-test/index.js --shrink N --mode MODE [OPTIONS]
Options: --seed TEXT, --mode ${Object.keys(MODES).join('|')}, --flags="FLAGS", --keep FOLDER, --tazza FILE,
         --feature ${Object.keys(FEATURES).join('|')}|none`;

function readArguments() {
  const names = ['count', 'first', 'shrink', 'seed', 'flags', 'keep', 'tazza'];
  const options = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
  const repeated = { type: 'string', multiple: true };
  const { values } = parseArgs({ options: { ...options, mode: repeated, feature: repeated } });
  const { count = '500', first = '0', shrink, seed = 'tazza', flags = '', mode = Object.keys(MODES) } = values;
  const features = values.feature?.filter((name) => name !== 'none');
  const isValid =
    [count, first, shrink ?? '0'].every((text) => /^\d+$/.test(text)) &&
    (features ?? []).every((name) => Object.hasOwn(FEATURES, name));
  if (!isValid || !mode.every((name) => Object.hasOwn(MODES, name)) || (shrink && mode.length > 1))
    throw new Error(USAGE);
  const modes = Object.fromEntries(mode.map((name) => [name, [...MODES[name], ...(flags.match(/\S+/g) ?? [])]]));
  return { ...values, count: Number(count), first: Number(first), seed, modes, features };
}

function build(folder) {
  execFileSync(process.execPath, [fileURLToPath(new URL('../../apps/cli/build.js', import.meta.url)), folder]);
  return join(folder, 'tazza.js');
}

/** Returns whether all is well. */
function run({ shrink, keep, tazza, ...options }, scratch) {
  const tools = { jdk: testJdks()[0], folder: resolve(keep ?? scratch), tazza: tazza ?? build(join(scratch, 'dist')) };
  if (shrink) {
    console.log(sourceOf(reduce(tools, options, Number(shrink), Object.values(options.modes)[0]), 'Reduced'));
    return true;
  }
  const totals = {};
  for (const { mode, numbers, differences, events } of compare(tools, options)) {
    for (const { number, expected, actual } of differences)
      console.log(`Program ${number}, ${mode}:\n  HotSpot: ${expected}\n  Tazza:   ${actual}`);
    const total = (totals[mode] ??= {});
    for (const [name, count] of Object.entries({ ...events, differed: differences.length }))
      total[name] = (total[name] ?? 0) + count;
    console.error(`${mode}: up to program ${numbers.at(-1)}, ${total.differed} differed`);
  }
  console.table(totals);
  return Object.values(totals).every(({ differed }) => differed === 0);
}

const scratch = mkdtempSync(join(tmpdir(), 'tazza-diff-test-'));
try {
  process.exitCode = run(readArguments(), scratch) ? 0 : 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
} finally {
  rmSync(scratch, { recursive: true });
}
