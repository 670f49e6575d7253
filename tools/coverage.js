// `npm run coverage [-- PACKAGE...]`: the share of each package's lines that its own tests run. It fails below the floor.
// For packages that are named, it also lists the lines that were not run, on standard error.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { Report } from 'c8';
import { transformSync } from 'esbuild';
import { root, say } from './setup/shell.js';

const FLOOR = 80;

/** Blank lines, comments and lone brackets would count as run wherever the code around them was. */
const IS_CODE = /^(?!\s*(\/\/|\/?\*)).*\w/;

/** For each source file that has code, whether each of its lines of code was run. */
async function linesOf(folder, tempDirectory) {
  const src = join(folder, 'src');
  const options = { tempDirectory, all: true, src: [src], extension: ['.ts'], resolve: '', omitRelative: true };
  const report = new Report({ ...options, include: [`${relative(root, src)}/**`], exclude: [], mergeAsync: true });
  const map = await report.getCoverageMapFromAllCoverageFiles();
  return map.files().flatMap((path) => {
    const text = fs.readFileSync(path, 'utf8');
    if (!IS_CODE.test(transformSync(text, { loader: 'ts', minify: true }).code)) return [];
    const counts = map.fileCoverageFor(path).getLineCoverage();
    const lines = text.split('\n').flatMap((line, i) => (IS_CODE.test(line) ? [[i + 1, counts[i + 1] > 0]] : []));
    return [
      { path: relative(src, path), total: lines.length, missed: lines.filter(([, ran]) => !ran).map(([n]) => n) },
    ];
  });
}

function ranges(numbers) {
  const starts = numbers.filter((number, i) => numbers[i - 1] !== number - 1);
  const ends = numbers.filter((number, i) => numbers[i + 1] !== number + 1);
  return starts.map((start, i) => (start === ends[i] ? start : `${start}-${ends[i]}`)).join(' ');
}

async function measure(name, isDetailed) {
  const folder = join(root, 'packages', name);
  const temporary = fs.mkdtempSync(join(tmpdir(), 'tazza-coverage-'));
  try {
    const vitest = [join(root, 'node_modules/vitest/vitest.mjs'), 'run', '--config', join(root, 'vitest.config.js')];
    // One share for all commits, so that a figure moves only with the code.
    const env = { TEST_SEED: 'coverage', ...process.env, NODE_V8_COVERAGE: temporary };
    const tests = spawnSync(process.execPath, [...vitest, '--root', '.'], { cwd: folder, env, maxBuffer: 2 ** 28 });
    if (tests.status !== 0) say(`the tests of ${name} failed:\n${tests.stdout}${tests.stderr}`);
    const files = await linesOf(folder, temporary);
    const sum = (count) => files.reduce((total, file) => total + count(file), 0);
    const percent = Math.floor(100 * (1 - sum(({ missed }) => missed.length) / sum(({ total }) => total)));
    for (const { path, total, missed } of isDetailed ? files : []) {
      if (missed.length > 0) console.error(`${path} misses ${missed.length} of ${total}: ${ranges(missed)}`);
    }
    console.log(`${name} ${percent}%`);
    return tests.status === 0 && percent >= FLOOR;
  } finally {
    fs.rmSync(temporary, { recursive: true, force: true });
  }
}

process.chdir(root);
const [all, named] = [fs.readdirSync('packages'), process.argv.slice(2)];
const unknown = named.find((name) => !all.includes(name));
if (unknown) {
  say(`there is no package ${unknown}. There are: ${all.join(', ')}`);
  process.exit(2);
}
for (const name of named.length > 0 ? named : all) if (!(await measure(name, named.length > 0))) process.exitCode = 1;
