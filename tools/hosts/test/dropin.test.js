// `@tazza/java`, installed from its tarballs, as the `java` of npm's tools on a PATH that has no other.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { newFolder, run, share } from '@tazza/testkit';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { provideJdk } from '../../setup/jdk.js';
import { providePnpm } from '../../setup/pnpm.js';
import { provideProgram } from '../../setup/programs.js';
import { root } from '../../setup/shell.js';
import { packTarballs } from '../tarballs.js';

const TOOLS = {
  'antlr4ng-cli': '2.0.0',
  'vnu-jar': '26.10.12',
  'google-closure-compiler-java': '20261109.0.0',
  liquibase: '4.28.1',
  wiremock: '3.13.2',
  'find-java-home': '2.0.0',
  '@yarnpkg/cli-dist': '4.19.0',
};
/** What the tools' scripts and the package managers' shims run. */
const PROGRAMS = ['sh', 'bash', 'which', 'dirname', 'ls', 'expr', 'grep', 'od', 'sed', 'uname'];
const NPM_INSTALL = ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'];

const inputs = fileURLToPath(new URL('dropin', import.meta.url));
const hello = join(root, 'examples/Hello.java');
const tools = join(root, '.cache/hosts/npm-tools');
const tool = (path) => join(tools, 'node_modules', path);
const [system, project, cache] = [newFolder(), join(newFolder(), 'my prôject'), newFolder()];
const bin = join(project, 'node_modules/.bin');
const hotspot = provideJdk(25);
const withJavaIn = (folder) => ({ PATH: folder + delimiter + system, JAVA_HOME: undefined, TAZZA_CACHE_DIR: cache });
const env = withJavaIn(bin);
const ok = (stdout) => ({ status: 0, stdout: expect.stringMatching(stdout) });
let tarballs, jar;

function install(folder, manifest, [command, ...args], variables) {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  execFileSync(command, args, { cwd: folder, env: { ...process.env, ...variables }, timeout: 280_000 });
}

beforeAll(async () => {
  fs.symlinkSync(process.execPath, join(system, 'node'));
  for (const name of PROGRAMS) fs.symlinkSync(provideProgram([name], ['debianutils']), join(system, name));
  install(tools, { dependencies: TOOLS }, ['npm', ...NPM_INSTALL]);
  tarballs = await packTarballs();
  install(project, {}, ['npm', ...NPM_INSTALL, ...Object.values(tarballs)]);
  const classes = newFolder();
  jar = join(newFolder(), 'hello.jar');
  execFileSync(join(hotspot, 'bin/javac'), ['-d', classes, hello]);
  execFileSync(join(hotspot, 'bin/jar'), ['-cfe', jar, 'Hello', '-C', classes, '.']);
}, 600_000);

describe('the commands', () => {
  const java = (args, variables) => run('java', args, { env: { ...env, ...variables } });

  test('first starts, several at once, build and unpack nothing, and write nothing to node_modules', async () => {
    const [TAZZA_CACHE_DIR, stamp] = [newFolder(), join(newFolder(), 'stamp')];
    fs.writeFileSync(stamp, '');
    const locales = ['C', 'C.UTF-8', 'de_DE.UTF-8'];
    const runs = await Promise.all(locales.map((LC_ALL) => java(['-jar', jar], { TAZZA_CACHE_DIR, LC_ALL })));
    for (const outcome of runs) expect(outcome).toMatchObject({ ...ok(/^Hello, world!\n.* on Tazza/), stderr: '' });
    expect(fs.readdirSync(join(TAZZA_CACHE_DIR, 'vm'))).toEqual([]);
    expect(execFileSync('find', [TAZZA_CACHE_DIR, '-size', '+16M'], { encoding: 'utf8' })).toBe('');
    expect(execFileSync('find', [project, '-newer', stamp], { encoding: 'utf8' })).toBe('');
  });

  test("-version is HotSpot's but for the VM's name, whatever JAVA_HOME says, and with no cache", async () => {
    const { stderr } = await run(join(hotspot, 'bin/java'), ['-Xshare:off', '-version']);
    const nowhere = { JAVA_HOME: '/absent', TAZZA_CACHE_DIR: join(jar, 'cache'), TMPDIR: join(jar, 'tmp') };
    expect(await java(['-version'], nowhere)).toEqual({
      status: 0,
      stdout: '',
      stderr: stderr.replace('OpenJDK 64-Bit', 'Tazza 64-Bit'),
    });
  });

  test.each([
    ['jar', () => ['tf', jar]],
    ...share(
      'dropin commands',
      [
        ['javac', () => ['-Xprint', 'java.lang.Runnable']],
        ['javap', () => ['java.lang.Runnable']],
        ['javadoc', () => ['--version']],
        ['jshell', () => ['--version']],
        ['keytool', () => ['-printcert', '-jarfile', jar]],
      ],
      1,
    ),
  ])('%s prints what the JDK’s does', async (name, args) => {
    expect(await run(name, args(), { env })).toEqual(await run(join(hotspot, 'bin', name), args()));
  });

  test('find-java-home finds a folder whose bin/java runs', async () => {
    const script = `require(process.argv[1])((error, home) => console.log(error ?? home))`;
    const { stdout } = await run('node', ['-e', script, tool('find-java-home')], { env });
    const JAVA_HOME = stdout.trim();
    const outcome = await run(join(JAVA_HOME, 'bin/java'), ['-jar', jar], { env: { ...env, JAVA_HOME } });
    expect(outcome).toMatchObject(ok(/on Tazza/));
  });

  test('@tazza/java/register lets Node start java where the PATH gives it none', async () => {
    const script = `
      const { execFile, spawnSync } = require('node:child_process');
      console.log(spawnSync(process.argv[1], ['--full-version'], { cwd: '/', encoding: 'utf8' }).stdout.trim());
      console.log(spawnSync('sh', { input: 'echo untouched', encoding: 'utf8' }).stdout.trim());
      require('node:util').promisify(execFile)('java', ['--full-version']).then(({ stdout }) => console.log(stdout));`;
    const variables = { ...env, PATH: system, NODE_OPTIONS: '--require=@tazza/java/register' };
    const outcome = await run('node', ['-e', script, 'C:\\app\\node_modules\\.bin\\java'], {
      cwd: project,
      env: variables,
    });
    expect(outcome).toMatchObject(ok(/^openjdk 25.*\nuntouched\nopenjdk 25/));
  });
});

describe("npm's tools", () => {
  /** Works in a copy of the inputs, once with each `java`, and returns what both gave. */
  async function onBoth(work) {
    const cwd = newFolder();
    const results = [];
    for (const folder of [join(hotspot, 'bin'), bin]) {
      fs.rmSync(cwd, { recursive: true });
      fs.cpSync(inputs, cwd, { recursive: true });
      results.push(await work({ cwd, env: withJavaIn(folder), timeout: 280_000 }));
    }
    expect(results[1]).toEqual(results[0]);
    return results[0];
  }

  async function askWireMock(options) {
    const args = ['--bind-address', '127.0.0.1', '--port', '0', '--disable-banner'];
    const settings = { cwd: options.cwd, env: { ...process.env, ...options.env }, detached: true };
    const server = spawn(tool('.bin/wiremock'), args, settings);
    const closed = once(server, 'close');
    onTestFinished(() => void (server.exitCode === null && process.kill(-server.pid, 'SIGKILL')));
    let printed = '';
    server.stderr.on('data', (text) => (printed += text));
    const port = await new Promise((resolve, reject) => {
      server.stdout.on(
        'data',
        (text) => /^port: +(\d+)\s/m.test((printed += text)) && resolve(/^port: +(\d+)/m.exec(printed)[1]),
      );
      void closed.then(() => reject(new Error(printed)));
    });
    const ask = (path, body) => fetch(`http://127.0.0.1:${port}${path}`, { method: 'POST', body });
    const response = { status: 418, body: '{{request.body}}!', transformers: ['response-template'] };
    await (await ask('/__admin/mappings', JSON.stringify({ request: { url: '/tea' }, response }))).text();
    const answer = await ask('/tea', 'thé');
    const result = [answer.status, await answer.text()];
    await (await ask('/__admin/shutdown')).text();
    return [...result, ...(await closed)];
  }

  const cases = {
    async 'antlr4ng-cli'() {
      const generated = await onBoth(async (options) => ({
        ...(await run(tool('.bin/antlr4ng'), ['-Dlanguage=TypeScript', 'Sum.g4'], options)),
        parser: fs.readFileSync(join(options.cwd, 'SumParser.ts'), 'utf8'),
      }));
      expect(generated).toMatchObject({ status: 0, parser: expect.stringContaining('class SumParser') });
    },
    async 'vnu-jar'() {
      const checked = await onBoth((options) => run(tool('.bin/vnu'), ['--html', 'page.html.txt'], options));
      expect(checked).toMatchObject({ status: 1, stderr: expect.stringContaining('is obsolete') });
    },
    async 'google-closure-compiler-java'() {
      const args = ['-jar', tool('google-closure-compiler-java/compiler.jar'), '-O', 'ADVANCED', 'script.js.txt'];
      expect(await onBoth((options) => run('java', args, options))).toMatchObject(ok(/"Hello, you"/));
    },
    async liquibase() {
      const script = `
        const { Liquibase } = require(process.argv[1]);
        const settings = { url: 'jdbc:h2:./db', username: 'sa', password: 'sa', changeLogFile: 'changelog.sql' };
        new Liquibase(settings).update({});`;
      const updated = await onBoth(async (options) => {
        const outcome = await run('node', ['-e', script, tool('liquibase')], options);
        return JSON.stringify(outcome).replace(/\d\d:\d\d:\d\d/g, 'TIME');
      });
      expect(updated).toMatch(/"status":0.*Run: +1/);
    },
    async wiremock() {
      expect(await onBoth(askWireMock)).toEqual([418, 'thé!', 0, null]);
    },
  };
  const quick = ['antlr4ng-cli', ...share('dropin tools', ['vnu-jar', 'liquibase', 'wiremock'], 1)];
  test.each(process.env.ALL_MODES ? Object.keys(cases) : quick)(
    '%s does as on HotSpot',
    (name) => cases[name](),
    300_000,
  );
});

test.each(share('dropin managers', ['pnpm', 'node-modules', 'pnp'], 1))(
  'it installs with %s',
  async (manager) => {
    const cwd = newFolder();
    const files = Object.fromEntries(Object.entries(tarballs).map(([name, path]) => [name, `file:${path}`]));
    // The overrides stand for the registry.
    const manifest = { devDependencies: { '@tazza/java': files['@tazza/java'] }, resolutions: files };
    const yarn = {
      YARN_NODE_LINKER: manager,
      YARN_NPM_REGISTRY_SERVER: execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim(),
      YARN_GLOBAL_FOLDER: newFolder(),
      YARN_ENABLE_SCRIPTS: '0',
      YARN_ENABLE_TELEMETRY: '0',
      YARN_ENABLE_IMMUTABLE_INSTALLS: '0',
    };
    yarn.YARN_UNSAFE_HTTP_WHITELIST = new URL(yarn.YARN_NPM_REGISTRY_SERVER).hostname;
    providePnpm();
    const command = manager === 'pnpm' ? provideProgram(['pnpm'], []) : tool('.bin/yarn');
    const options = manager === 'pnpm' ? ['--ignore-scripts', '--store-dir', newFolder()] : [];
    install(cwd, manifest, [command, 'install', ...options], yarn);
    const exec = (...args) => run(command, ['exec', ...args], { cwd, env: { ...env, ...yarn, PATH: system } });
    expect(await exec('java', '-jar', jar)).toMatchObject(ok(/on Tazza/));
    const home = (await exec('tazza', '--jdk', 'bundled', 'home')).stdout.trim();
    expect(dirname(home)).toBe(fs.realpathSync(join(cache, 'homes')));
    expect(await run(join(home, 'bin/java'), ['-jar', jar], { env })).toMatchObject(ok(/on Tazza/));
  },
  400_000,
);
