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

/** The README of every other package opens with a program. */
const WITHOUT_EXAMPLE = ['@tazza/jdk-25', '@tazza/java'];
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

const readmeOf = (folder, name) => fs.readFileSync(join(folder, 'node_modules', name, 'README.md'), 'utf8');

function runProgram(folder, text) {
  fs.writeFileSync(join(folder, 'example.js'), text);
  assert.notEqual(run(folder, [process.execPath, 'example.js'], { timeout: 120_000 }), '', 'it printed nothing');
}

/** What the examples read: one program, as a source, a class file and a jar. */
function writeInputs(folder) {
  run(root, [join(jdk, 'bin/javac'), '-d', join(folder, 'classes'), hello]);
  run(folder, [join(jdk, 'bin/jar'), '--create', '--file=hello.jar', '--main-class=Hello', '-C', 'classes', '.']);
  fs.copyFileSync(join(folder, 'classes/Hello.class'), join(folder, 'Hello.class'));
  fs.copyFileSync(hello, join(folder, 'Hello.java'));
  fs.writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  fs.writeFileSync(join(folder, 'hide-jdks.cjs'), HIDE_JDKS);
}

try {
  const tarballs = process.argv[2] ? resolve(process.env.INIT_CWD ?? '', process.argv[2]) : join(scratch, 'tarballs');
  if (!process.argv[2]) run(root, [process.execPath, 'tools/tarballs.js', tarballs, '--quick']);
  const packages = new Map();
  for (const path of fs.readdirSync(tarballs).map((name) => join(tarballs, name))) {
    if (!path.endsWith('.tgz')) continue;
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

  const names = [...packages.keys()].filter((name) => !WITHOUT_EXAMPLE.includes(name));
  const programs = [];
  for (const name of names) {
    await check(`${name} alone: the program that opens its README runs`, () => {
      const folder = install(name, [...new Set(withDependencies(name))]);
      programs.push(join(folder, 'example.js'));
      runProgram(folder, /^```js\n(.*?)^```/ms.exec(readmeOf(folder, name))[1]);
    });
  }
  await check('those programs type-check', () => {
    const flags = '--noEmit --allowJs --checkJs --strict --noImplicitAny false --skipLibCheck --module nodenext';
    const types = ['--types', 'node', '--typeRoots', join(root, 'node_modules/@types')];
    run(scratch, [join(root, 'node_modules/.bin/tsc'), ...flags.split(' '), ...types, ...programs]);
  });

  const all = install(
    'all',
    [...packages.values()].map(({ path }) => path),
  );
  for (const name of names) {
    for (const [, text] of readmeOf(all, name).matchAll(/^```js run\n(.*?)^```/gms)) {
      await check(`with the other packages, a further program of ${name}`, () => runProgram(all, text));
    }
  }
  const bin = join(scratch, 'bin');
  fs.mkdirSync(bin);
  for (const tool of ['node', 'npx']) fs.symlinkSync(join(dirname(process.execPath), tool), join(bin, tool));
  fs.symlinkSync('/bin/sh', join(bin, 'sh'));
  await check('npx tazza Hello.java, with no JDK to be found', () => {
    const bare = { HOME: scratch, PATH: bin, NODE_OPTIONS: '--require ./hide-jdks.cjs' };
    greets(run(all, ['npx', 'tazza', 'Hello.java'], { env: bare }));
    const home = run(all, ['npx', 'tazza', 'home'], { env: bare }).trim();
    assert.equal(fs.realpathSync(join(home, 'lib')), join(all, 'node_modules/@tazza/jdk-25/home/lib'));
  });

  await check('@tazza/java alone: its commands run, and the first start builds no snapshot', () => {
    const folder = install('@tazza/java', ['--ignore-scripts', ...withDependencies('@tazza/java')]);
    const npx = (...args) => run(folder, ['npx', '--no', '--', ...args], { env: { HOME: folder, PATH: bin } });
    greets(npx('java', '-jar', 'hello.jar'));
    assert.deepEqual(fs.readdirSync(join(folder, '.cache/tazza/vm')), []);
    assert.match(npx('jar', 'tf', 'hello.jar'), /^Hello\.class$/m);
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
