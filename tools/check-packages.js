// `npm run check:packages [-- TARBALLS]`: installs the packages as a user would, outside the checkout, and uses them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { root } from './setup/shell.js';
import { testJdk } from './test-jdk.js';

/** Each is installed with nothing but its own dependencies, and its README's example is type-checked too. */
const STANDALONE = ['@tazza/classfile', '@tazza/verifier', '@tazza/heap-gc'];
/** The README of every other package has an example too. */
const WITHOUT_EXAMPLE = ['@tazza/jdk-25'];
/** Makes the folders in which JDKs are looked for seem empty. */
const HIDE_JDKS = `const fs = require('node:fs'), list = fs.readdirSync;
fs.readdirSync = (path, ...rest) => /^\\/(usr|opt)\\b/.test(path) ? [] : list(path, ...rest);`;

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tazza-packages-')));
const jdk = testJdk();
const hello = join(root, 'examples/Hello.java');
const env = { ...process.env, JAVA_HOME: jdk, TAZZA_CACHE_DIR: join(scratch, 'cache'), npm_config_loglevel: 'error' };
const run = (cwd, [command, ...args], options) =>
  execFileSync(command, args, {
    cwd,
    env,
    encoding: 'utf8',
    timeout: 900_000,
    stdio: ['ignore', 'pipe', 2],
    ...options,
  });

async function check(name, work) {
  try {
    await work();
    console.log(`ok      ${name}`);
  } catch (error) {
    console.log(`FAILED  ${name}\n${error.stdout || error.message}`);
    process.exitCode = 1;
  }
}

function install(name, specifiers) {
  const folder = join(scratch, name.replace(/\W/g, '-'));
  fs.cpSync(join(scratch, 'inputs'), folder, { recursive: true });
  run(folder, ['npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...specifiers]);
  return folder;
}

/** Runs the first example of a package's README. */
function runExample(folder, name) {
  const readme = fs.readFileSync(join(folder, 'node_modules', name, 'README.md'), 'utf8');
  fs.writeFileSync(join(folder, 'example.js'), /^```js\n(.*?)^```/ms.exec(readme)[1]);
  return run(folder, [process.execPath, 'example.js']);
}

/** What the examples read: a compiled program, and the classes of the JDK that verifying it needs. */
function writeInputs(folder) {
  run(root, [join(jdk, 'bin/javac'), '-d', join(folder, 'classes'), hello]);
  const include = String.raw`regex:/java.base/java/(lang|io)/\w+\.class`;
  run(scratch, [join(jdk, 'bin/jimage'), 'extract', '--include', include, join(jdk, 'lib/modules')]);
  fs.cpSync(join(scratch, 'java.base'), join(folder, 'classes'), { recursive: true });
  fs.copyFileSync(join(folder, 'classes/Hello.class'), join(folder, 'Hello.class'));
  fs.copyFileSync(hello, join(folder, 'Hello.java'));
  fs.writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  fs.writeFileSync(join(folder, 'hide-jdks.cjs'), HIDE_JDKS);
}

try {
  const tarballs = process.argv[2] ? resolve(process.env.INIT_CWD ?? '', process.argv[2]) : join(scratch, 'tarballs');
  if (!process.argv[2]) run(root, [process.execPath, 'tools/tarballs.js', tarballs]);
  const packages = new Map();
  for (const path of fs.readdirSync(tarballs).map((name) => join(tarballs, name))) {
    const manifest = JSON.parse(run(root, ['tar', '-xzOf', path, 'package/package.json']));
    packages.set(manifest.name, { path, manifest });
  }
  const withDependencies = (name) => {
    const { path, manifest } = packages.get(name);
    const own = Object.keys(manifest.dependencies ?? {}).filter((other) => packages.has(other));
    return [path, ...own.flatMap(withDependencies)];
  };
  writeInputs(join(scratch, 'inputs'));
  const greeting = run(scratch, [join(jdk, 'bin/java'), '-cp', 'inputs/classes', 'Hello']).split('\n')[0];
  const greets = (output) => assert.equal(output.split('\n')[0], greeting);

  for (const [name, { path, manifest }] of packages) {
    await check(`publint ${name}`, async () => {
      const tarball = new Uint8Array(fs.readFileSync(path)).buffer;
      const { messages } = await publint({ pack: { tarball }, level: 'warning' });
      assert(messages.length === 0, messages.map((message) => formatMessage(message, manifest)).join('\n'));
    });
  }

  for (const name of STANDALONE) {
    await check(`${name} alone: its example runs and type-checks`, () => {
      const folder = install(name, [...new Set(withDependencies(name))]);
      runExample(folder, name);
      const flags = '--noEmit --allowJs --checkJs --strict --noImplicitAny false --skipLibCheck --module nodenext';
      const types = ['--types', 'node', '--typeRoots', join(root, 'node_modules/@types')];
      run(folder, [join(root, 'node_modules/.bin/tsc'), ...flags.split(' '), ...types, 'example.js']);
    });
  }

  const all = install(
    'all',
    [...packages.values()].map(({ path }) => path),
  );
  for (const name of packages.keys()) {
    if (![...STANDALONE, ...WITHOUT_EXAMPLE].includes(name))
      await check(`the example of ${name}`, () => runExample(all, name));
  }
  await check('npx tazza Hello.java, with no JDK to be found', () => {
    const bin = join(scratch, 'bin');
    fs.mkdirSync(bin);
    for (const tool of ['node', 'npx']) fs.symlinkSync(join(dirname(process.execPath), tool), join(bin, tool));
    fs.symlinkSync('/bin/sh', join(bin, 'sh'));
    const bare = { HOME: scratch, PATH: bin, NODE_OPTIONS: '--require ./hide-jdks.cjs' };
    greets(run(all, ['npx', 'tazza', 'Hello.java'], { env: bare }));
    assert.equal(fs.readdirSync(join(scratch, '.cache/tazza/bundled')).length, 1);
  });

  await check('npm install from git, at the last commit', () => {
    const folder = install('git', [`tazza@git+${pathToFileURL(resolve(root)).href}`]);
    greets(run(folder, ['npx', 'tazza', 'Hello.java']));
    run(folder, [process.execPath, '--input-type=module'], {
      input: fs.readFileSync(join(root, 'examples/embedding/stream.js')),
      stdio: 'pipe',
    });
  });
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
