// Runs selections of an acceptance suite against HotSpot: node tools/acceptance.js SUITE_FOLDER SELECTIONS_FILE.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { outputOf, run, say } from './setup/shell.js';
import { testJdks } from './test-jdk.js';

const [suite, selectionsFile] = process.argv.slice(2).map((path) => resolve(path));
const words = (text) => text.split(/\s+/).filter(Boolean);
const selections = readFileSync(selectionsFile, 'utf8')
  .split('\n')
  .filter((line) => !/^\s*(#|$)/.test(line))
  .map((line) => line.split('|'))
  .map(([release, flags, cases]) => ({ release: Number(release), flags: flags.trim(), cases: words(cases) }));

/** The Debian packages that a case, or every case of a folder, asks for. */
function needs(path) {
  const file = path.endsWith('.java') ? path : `${path}.java`;
  if (existsSync(file)) return JSON.parse(/^\/\/ case: (.*)/.exec(readFileSync(file, 'utf8'))?.[1] ?? '{}').needs ?? [];
  if (existsSync(join(path, 'case.json'))) return JSON.parse(readFileSync(join(path, 'case.json'), 'utf8')).needs ?? [];
  return readdirSync(path).flatMap((name) => needs(join(path, name)));
}

const needed = new Set(selections.flatMap(({ cases }) => cases.flatMap((name) => needs(join(suite, name)))));
const missing = [...needed].filter(
  (name) => outputOf(['dpkg-query', '-Wf', '${db:Status-Status}', name]) !== 'installed',
);
if (missing.length > 0) {
  const apt = [...(process.getuid() === 0 ? [] : ['sudo', '-n']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get'];
  run([...apt, 'update', '-qq']);
  run([...apt, 'install', '-y', '-qq', '--no-install-recommends', ...missing]); // A case reports what is still missing.
}

const jdks = testJdks();
const vm = 'apps/cli/bin/tazza.js';
for (const { release, flags, cases } of selections) {
  const home = jdks.find((jdk) => jdk.feature === release)?.home;
  say(`JDK ${release} ${flags}${home ? '' : ': that JDK is not installed'}`);
  const options = ['--vm', vm, '--jdk', home, `--vm-flags=${flags}`];
  if (!home || !run([process.execPath, join(suite, 'run.mjs'), ...options, ...cases], { stdio: ['ignore', 1, 2] })) {
    process.exitCode = 1;
  }
}
