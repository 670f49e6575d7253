// Takes a fresh clone to a working `tazza`. It runs before anything is installed, so it imports only Node's modules.
import { existsSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { providePnpm } from './pnpm.js';
import { IS_MACOS, IS_WINDOWS, SetupError, root, run, say } from './shell.js';

/** Records of finished steps. They go when `node_modules` does. */
const stamps = join(root, 'node_modules/.cache/tazza-setup');

/**
 * Does whichever steps are due, and exits with a message if one fails.
 * @param {{ needsJdk?: boolean, needsPnpm?: boolean, releases?: number[] }} [needs] `releases` are JDKs to insist on
 */
export async function setUp({ needsJdk = true, needsPnpm = false, releases = [] } = {}) {
  try {
    if (parseInt(process.versions.node) < 20) throw new SetupError(`needs Node 20 or later, not ${process.version}`);
    if (needsPnpm) providePnpm();
    install();
    // Only on Linux is JAVA_HOME likely to name a JDK for Linux.
    const isNamed = !IS_WINDOWS && !IS_MACOS && process.env.JAVA_HOME;
    if (needsJdk && !isNamed && !hasKnownJdk()) writeStamp('jdk', await provideJdk());
    for (const release of releases) await provideJdk(release);
    await (await import('../java-classes.js')).provideJavaClasses();
    build();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    process.exit(1);
  }
}

function install() {
  const state = describe(['pnpm-lock.yaml', 'pnpm-workspace.yaml']);
  if (readStamp('install') === state) return;
  providePnpm();
  say('installing dependencies');
  const options = ['--frozen-lockfile', '--prod=false', '--reporter=append-only', '--config.confirmModulesPurge=false'];
  if (!run(['pnpm', 'install', ...options])) throw new SetupError('"pnpm install" failed; its messages are above.');
  writeStamp('install', state);
}

function build() {
  const packages = readdirSync(join(root, 'packages')).flatMap((name) => [
    `packages/${name}/src`,
    `packages/${name}/java`,
  ]);
  const scripts = ['apps/cli/build.js', 'apps/cli/build-api.js'];
  const tools = readdirSync(join(root, 'apps/cli')).flatMap((name) => (name.endsWith('.js') ? `apps/cli/${name}` : []));
  const sources = describe([...packages, 'apps/cli/src', ...tools, 'pnpm-lock.yaml']);
  const state = () => sources + describe(['apps/cli/dist/tazza.js']);
  if (readStamp('build') === state()) return;
  say('building');
  if (!scripts.every((script) => run([process.execPath, script, 'apps/cli/dist']))) {
    throw new SetupError('the build failed; its messages are above.');
  }
  writeStamp('build', state());
}

function hasKnownJdk() {
  const home = readStamp('jdk');
  return home !== undefined && existsSync(join(home, 'lib/modules'));
}

async function provideJdk(release) {
  if (IS_WINDOWS) return (await import('./windows-jdk.js')).provideWindowsJdk();
  return (await import('./jdk.js')).provideJdk(release);
}

/** A text that changes when any file at or under these paths does. */
function describe(paths) {
  const lines = paths.map((path) => {
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return `${path} ${stats?.size} ${stats?.mtimeMs}\n`;
    return describe(readdirSync(join(root, path)).map((name) => `${path}/${name}`));
  });
  return lines.join('');
}

function readStamp(step) {
  return existsSync(join(stamps, step)) ? readFileSync(join(stamps, step), 'utf8') : undefined;
}

function writeStamp(step, state) {
  mkdirSync(stamps, { recursive: true });
  writeFileSync(join(stamps, step), state);
}
