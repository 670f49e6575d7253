import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../import-source.js';
import { IS_MACOS, SetupError, outputOf, quote, run, say } from './shell.js';
import { download, provideLibrary } from './temurin.js';

const source = (name) => importSource(new URL(`../../packages/jdk-shim/src/node/${name}`, import.meta.url));
const { SUPPORTED_JDKS, installedJdks } = await source('find-jdk.ts');
const { cacheFolder } = await source('cache-folder.ts');

/**
 * Finds a JDK with its compiler, or installs one, and returns its home.
 * @param {number} [feature] a release to insist on
 */
export function provideJdk(feature) {
  const suits = (jdk) => (feature === undefined || jdk.feature === feature) && existsSync(join(jdk.home, 'bin/javac'));
  const find = () => installedJdks(process.env).find(suits);
  const present = find();
  if (present) return present.home;
  if (IS_MACOS && feature === undefined) return provideLibrary('lib/modules', (folder) => download('linux', folder));

  const releases = feature === undefined ? SUPPORTED_JDKS : [feature];
  const prefix = join(cacheFolder(process.env), 'jdks', `openjdk-${releases[0]}`);
  say(`found no JDK ${releases.join(', ')}`);
  let advice;
  for (const { command, mayRun } of installers(releases, prefix)) {
    advice ??= command;
    if (!mayRun) continue;
    say(`installing one: ${quote(command)}`);
    // What an interrupted attempt left would stop this one.
    rmSync(prefix, { recursive: true, force: true });
    const installed = run(command) && find();
    if (installed) {
      say(`installed JDK ${installed.version} in ${installed.home}`);
      return installed.home;
    }
  }
  advice ??= condaCommand('micromamba', releases[0], prefix);
  throw new SetupError(`could not install a JDK. Set JAVA_HOME to a Linux JDK, or run:\n  ${quote(advice)}`);
}

/** The ways this machine has to install a JDK, those that touch only the cache folder first. */
function* installers(releases, prefix) {
  const has = (program) => outputOf([program, '--version']) !== undefined;
  for (const program of ['micromamba', 'mamba', 'conda']) {
    if (has(program)) yield { command: condaCommand(program, releases[0], prefix), mayRun: true };
  }

  const isRoot = process.getuid?.() === 0;
  const asRoot = (...command) => ({ command: isRoot ? command : ['sudo', ...command], mayRun: isRoot });
  if (has('apt-get')) {
    if (isRoot) run(['apt-get', 'update', '-qq']);
    const names = releases.map((release) => `openjdk-${release}-jdk-headless`);
    const name = names.find((candidate) => outputOf(['apt-cache', 'show', candidate]));
    if (name) yield asRoot('apt-get', 'install', '-y', '-qq', name);
  }
  if (has('dnf')) yield asRoot('dnf', 'install', '-y', `java-${releases[0]}-openjdk-devel`);
}

function condaCommand(program, release, prefix) {
  // Tazza runs Linux's class library on every system.
  const platform = process.platform === 'linux' ? [] : ['--platform', 'linux-64'];
  return [
    program,
    'create',
    '-y',
    '-q',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    ...platform,
    `openjdk=${release}`,
  ];
}
