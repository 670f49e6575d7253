// `npm test [-- SUITE] [--all-modes] [--again]`: sets up whatever is missing, then runs the tests of every package, or
// another suite. It ends with a list of what failed.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { setUp } from './setup/index.js';
import { IS_MACOS, IS_WINDOWS, root, run, say } from './setup/shell.js';
import { readResults } from './test-results.js';

function readOptions() {
  const options = Object.fromEntries(
    ['site', 'tools', 'hosts', 'all-modes', 'again'].map((name) => [name, { type: 'boolean' }]),
  );
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (positionals.length > 0 && !values.hosts) throw new Error('Only --hosts takes names');
    return { ...values, names: positionals };
  } catch (error) {
    say(`${error.message}\nUsage: npm test -- [--site | --tools | --hosts [NAME...]] [--all-modes] [--again]`);
    process.exit(2);
  }
}

const options = readOptions();
await setUp({ needsPnpm: true });

const scratch = mkdtempSync(join(tmpdir(), 'tazza-results-'));
const results = join(scratch, 'results');
const modes = options['all-modes'] && { ALL_MODES: '1' };
const env = { ...process.env, ...modes, TURBO_TELEMETRY_DISABLED: '1', TAZZA_TEST_RESULTS: results };
const filter = options.site ? 'tazza-web' : '!tazza-web';
const turbo = ['pnpm', 'exec', 'turbo', 'run', 'test', `--filter=${filter}`, '--continue', '--log-order=grouped'];
const settings = { env, stdio: ['ignore', 1, 2] };
const VITEST = [
  process.execPath,
  join(root, 'node_modules/vitest/vitest.mjs'),
  'run',
  '--config',
  join(root, 'vitest.config.js'),
];
const vitest = (folder, ...words) =>
  run([...VITEST, '--root', '.', ...words], { ...settings, cwd: join(root, folder) });
/** Other tests compare with a HotSpot for Linux, which only Linux can start. */
const OFF_LINUX = [
  ['packages/wasm'],
  ['packages/semantics'],
  ...(IS_WINDOWS
    ? [
        ['packages/natives', 'windows-text'],
        ['tools/hosts', 'windows'],
      ]
    : [['tools/hosts', 'portable']]),
];

function runTests(concurrency) {
  if (IS_WINDOWS || IS_MACOS) return OFF_LINUX.map((words) => vitest(...words)).every(Boolean);
  if (options.tools) return vitest('tools', `--maxWorkers=${concurrency}`);
  if (options.hosts) return vitest('tools/hosts', `--maxWorkers=${concurrency}`, ...options.names);
  return run([...turbo, `--concurrency=${concurrency}`], settings);
}

// Running what failed once more, alone, tells a fault from a test that a busy machine has upset.
const isOk = runTests(2) || (options.again && runTests(1));
const all = readResults(results);
const lines = all.flatMap(({ file, failures }) => {
  const verdict = all.findLast((other) => other.file === file).failures.length > 0 ? 'FAILED' : 'UNSTEADY';
  return failures.map((text) => `${verdict}: ${relative(root, file)}: ${text.replace(/\s+/g, ' ').slice(0, 300)}`);
});
for (const line of new Set(lines)) console.log(line);
rmSync(scratch, { recursive: true });
process.exitCode = isOk ? 0 : 1;
