// `npm run tarballs -- FOLDER [--jdk-source URL] [--quick]`: builds every package, and writes its tarball to FOLDER.
// `--quick` leaves out the snapshots of the JDK's tools, which take most of the time.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { buildJavaPackage, buildWindowsPackage } from './java-package.js';
import { buildJdkPackage } from './jdk-package.js';
import { setUp } from './setup/index.js';
import { quote, root, run, say } from './setup/shell.js';
import { hasWindowsSource } from './windows-classes.js';

function must(command, cwd = root) {
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1' };
  if (!run(command, { cwd, env, stdio: ['ignore', command[1] === 'pack' ? 'ignore' : 2, 2] })) {
    throw new Error(`${quote(command)} failed in ${cwd}`);
  }
}

/** The build keeps earlier bundles, for runs that are still going. */
function removeOldBundles(dist) {
  const start = readFileSync(join(dist, 'tazza.js'), 'utf8');
  for (const name of readdirSync(dist)) {
    const id = /^vm-(\w+)\.js$/.exec(name)?.[1];
    if (id && !start.includes(id)) rmSync(join(dist, name));
  }
}

const scratch = mkdtempSync(join(tmpdir(), 'tazza-jdk-'));
try {
  const options = { 'jdk-source': { type: 'string' }, quick: { type: 'boolean' } };
  const { positionals, values } = parseArgs({ allowPositionals: true, options });
  if (positionals.length !== 1) throw new Error('Usage: npm run tarballs -- FOLDER [--jdk-source URL] [--quick]');
  // npm runs a script at the root, wherever it was typed.
  const folder = resolve(process.env.INIT_CWD ?? '', positionals[0]);
  mkdirSync(folder, { recursive: true });
  await setUp({ needsPnpm: true, needsJdk: false });

  const packages = readdirSync(join(root, 'packages'))
    .map((name) => join(root, 'packages', name))
    .filter((path) => !JSON.parse(readFileSync(join(path, 'package.json'), 'utf8')).private);
  // tsc never removes what it made of a source that is gone.
  for (const path of packages) rmSync(join(path, 'dist'), { recursive: true, force: true });
  must(['pnpm', 'exec', 'turbo', 'run', 'build', '--output-logs=errors-only']);
  removeOldBundles(join(root, 'apps/cli/dist'));

  const { findJdk, installedJdks } = await (
    await import('./import-source.js')
  ).importSource(new URL('../packages/jdk-shim/src/node/find-jdk.ts', import.meta.url));
  const { env } = process;
  const known = [...(env.JAVA_HOME ? [findJdk({ env })] : []), ...installedJdks(env)];
  const jdk = known.find(({ feature }) => feature === 25)?.home ?? (await import('./setup/jdk.js')).provideJdk(25);
  const [library, java, source] = [join(scratch, 'jdk'), join(scratch, 'java'), values['jdk-source']];
  // What is published must serve Windows too.
  const forWindows = source !== undefined || hasWindowsSource();
  if (!forWindows) say('the library will not run on Windows: set OPENJDK_SOURCE to add its classes');
  const snapshots = values.quick ? { starts: ['java'] } : {};
  await buildJdkPackage(jdk, library, { source, forWindows, snapshots, tazza: join(root, 'apps/cli/dist/tazza.js') });
  buildJavaPackage(java, { isPrivate: !source });

  for (const path of [...packages, join(root, 'apps/cli')]) must(['pnpm', 'pack', '--pack-destination', folder], path);
  for (const path of [library, java]) must(['npm', 'pack', '--loglevel=error', '--pack-destination', folder], path);
  // Apart, since npm refuses it on any other system, and with it all that it was given.
  const [launcher, apart] = [join(scratch, 'win32'), join(folder, 'windows')];
  await buildWindowsPackage(launcher, { isPrivate: !source });
  mkdirSync(apart, { recursive: true });
  must(['npm', 'pack', '--loglevel=error', '--pack-destination', apart], launcher);
  for (const name of readdirSync(folder, { recursive: true }))
    if (name.endsWith('.tgz')) console.log(join(folder, name));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
