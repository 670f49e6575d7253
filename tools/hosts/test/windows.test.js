// Tazza on Node for Windows. On Linux that is under Wine, with only the packages' tarballs. On Windows it is the checkout.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { newFolder, share } from '@tazza/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { provideJdk } from '../../setup/jdk.js';
import { provideProgram } from '../../setup/programs.js';
import { root } from '../../setup/shell.js';
import { provideWine } from '../../setup/wine.js';
import { packTarballs } from '../tarballs.js';

const IS_NATIVE = process.platform === 'win32';
const TOOLS = { 'antlr4ng-cli': '2.0.0', 'vnu-jar': '26.10.12', liquibase: '4.28.1' };
const TIMEOUT = 280_000;

const inputs = (name) => fileURLToPath(new URL(name, import.meta.url));
const textOf = (path) => fs.readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
/** Wine's drive Z is the root. */
const spelled = (path) => (IS_NATIVE ? path : `Z:${path.replaceAll('/', '\\')}`);
const project = join(newFolder(), 'my prôject');
const installed = (path) => spelled(join(project, 'node_modules', path));
const commandOf = (name) =>
  IS_NATIVE ? [join(root, 'apps/cli/bin/portable.js'), `--tool=${name}`] : [installed(`@tazza/java/bin/${name}`)];
const koffi = fs.realpathSync(join(root, 'apps/cli/node_modules/koffi'));
const env = { ...process.env, JAVA_HOME: undefined, NODE_PATH: spelled(dirname(koffi)) };
let wine, node, tarballs;

beforeAll(async () => {
  fs.cpSync(inputs('windows'), project, { recursive: true });
  node = process.execPath;
  if (IS_NATIVE) return;
  let variables;
  ({ wine, node, variables } = provideWine());
  Object.assign(env, variables, { TAZZA_CACHE_DIR: spelled(newFolder()), WINEPATH: spelled(dirname(node)) });
  spawnSync('wineserver', ['-p60'], { env, stdio: 'ignore' });
  tarballs = await packTarballs({ forWindows: true });
  for (const [name, tarball] of Object.entries(tarballs)) {
    const folder = join(project, 'node_modules', name);
    fs.mkdirSync(folder, { recursive: true });
    execFileSync('tar', ['-xf', tarball, '-C', folder, '--strip-components=1']);
  }
}, 900_000);

afterAll(() => void (wine && spawnSync('wineserver', ['-k'], { env, stdio: 'ignore' })));

/** Through files, since under Wine Node cannot use Unix's pipes. */
async function runNode(args, variables) {
  const paths = ['stdout', 'stderr'].map((name) => join(newFolder(), name));
  const fds = paths.map((path) => fs.openSync(path, 'w'));
  const [program, ...words] = [...(wine ? [wine] : []), node, ...args];
  const settings = { cwd: project, env: { ...env, ...variables }, stdio: ['ignore', ...fds], timeout: TIMEOUT };
  const [status] = await once(spawn(program, words, settings), 'exit');
  for (const fd of fds) fs.closeSync(fd);
  const [stdout, stderr] = paths.map(textOf);
  return { status, stdout, stderr: stderr.replace(/^wine: .*\n/gm, '') };
}

const tool = (name, ...args) => runNode([...commandOf(name), ...args]);
const java = (...args) => tool('java', ...args);
/** Windows itself has another name. */
const onAnyRelease = (text) => text.replace(/^system: Windows (Server )?\d+/, 'system: Windows');

test(
  'a source file in a folder with spaces and accents sees paths, files, children and sockets as on HotSpot',
  { timeout: TIMEOUT },
  async () => {
    const { stdout, ...rest } = await java('Main.java', spelled(node));
    expect(onAnyRelease(stdout)).toBe(onAnyRelease(textOf(inputs('windows/Main.txt'))));
    expect(rest).toEqual({ status: 0, stderr: '' });
  },
);

test('owners, locks and processes are as on HotSpot, and a child outlives the VM', { timeout: TIMEOUT }, async () => {
  const expected = textOf(inputs('windows/Machine.txt'));
  expect(await java('Machine.java', spelled(node))).toEqual({ status: 0, stdout: expected, stderr: '' });
  await expect.poll(() => fs.existsSync(join(project, 'outlived')), { timeout: TIMEOUT }).toBe(true);
});

test.skipIf(IS_NATIVE)(
  "the install script makes spawn('java') work, from a first start that builds nothing",
  async () => {
    expect(await runNode([installed('@tazza/java-win32/install.js')])).toEqual({ status: 0, stdout: '', stderr: '' });
    const script = `process.env.PATH += ';node_modules/.bin';
    const { status, stderr } = child_process.spawnSync('java', ['-Da=b "c"', '-XshowSettings:properties', '-version']);
    console.log(status, /a = .*/.exec(stderr)[0])`;
    const cache = newFolder();
    expect((await runNode(['-e', script], { TAZZA_CACHE_DIR: spelled(cache) })).stdout).toBe('0 a = b "c"\n');
    expect(fs.readdirSync(join(cache, 'vm'))).toEqual([]);
  },
);

/** Runs a source file in a console, and types each answer once its prompt has been shown. */
async function inConsole(file, answers, before = '') {
  const script = provideProgram(['script'], ['bsdutils']);
  const variables = { SHELL: '/bin/sh', NODE: node, TAZZA: commandOf('java')[0] };
  const settings = { cwd: project, env: { ...env, ...variables }, timeout: TIMEOUT };
  const terminal = spawn(script, ['-qec', `${before} exec wine "$NODE" "$TAZZA" ${file}`, '/dev/null'], settings);
  let shown = '';
  terminal.stdout.setEncoding('utf8').on('data', (text) => {
    for (const [prompt, answer] of Object.entries(answers)) {
      if (!shown.includes(prompt) && (shown + text).includes(prompt)) terminal.stdin.write(answer);
    }
    shown += text;
  });
  const [status] = await once(terminal, 'close');
  return { status, shown };
}

const further = {
  async 'a policy knows every spelling of a path'() {
    const api = IS_NATIVE ? pathToFileURL(join(root, 'apps/cli/dist/api.mjs')).href : 'tazza';
    expect(await runNode(['confined.mjs', api])).toEqual({
      status: 0,
      stdout: textOf(inputs('windows/confined.txt')),
      stderr: '',
    });
  },
  async 'a password is not shown'({ skip }) {
    skip(IS_NATIVE, 'it needs a pseudo-terminal');
    const answers = { 'name?': 'me\r', 'password?': 'écrux\x7f\r', 'again?': 'seen\r' };
    // Wine takes the terminal over only when it first reads.
    const { status, shown } = await inConsole('Password.java', answers, 'stty raw -echo;');
    expect([status, shown.includes('cru')]).toEqual([0, false]);
    expect(shown).toMatch(/seen.*got:me:4:é:seen/s);
  },
  async 'no argument of a batch file is a command, and a child JVM is Tazza'() {
    const expected = textOf(inputs('windows/Children.txt'));
    expect(await java('Children.java')).toEqual({ status: 0, stdout: expected, stderr: '' });
  },
  async 'a class path has drives, semicolons and wildcards, and arguments have wildcards'() {
    fs.mkdirSync(join(project, 'lib dir'));
    expect(await tool('javac', '-d', 'classes', 'ech?.JAVA')).toEqual({ status: 0, stdout: '', stderr: '' });
    expect((await tool('jar', 'cf', 'lib dir\\echo.jar', '-C', 'classes', '.')).status).toBe(0);
    const classPath = `C:\\none;${spelled(join(project, 'lib dir'))}\\*`;
    expect((await java('-cp', classPath, 'Echo', 'ü', 'lib*', 'none*')).stdout).toBe('[ü, lib dir, none*]\n');
  },
  async 'a console shows any letter, and Ctrl-C runs the hooks'({ skip }) {
    skip(IS_NATIVE, 'it needs a pseudo-terminal');
    const outcome = await inConsole('Interrupted.java', { ready: '\x03' });
    expect(outcome).toEqual({ status: 130, shown: expect.stringMatching(/ready:é€Ж.*hook/s) });
  },
};
test.for(share('windows', Object.keys(further), 0))('%s', { timeout: TIMEOUT }, (name, context) =>
  further[name](context),
);

/** Each gives what to compare. `start` runs a script of the tool with Node. */
const tools = {
  async 'antlr4ng-cli'(start) {
    const outcome = await start('antlr4ng-cli/index.js', '-Dlanguage=TypeScript', 'Sum.g4');
    const parser = textOf(join(project, 'SumParser.ts'));
    fs.rmSync(join(project, 'SumParser.ts'));
    return { ...outcome, parser };
  },
  async 'vnu-jar'(start) {
    const { stderr, ...rest } = await start('vnu-jar/vnu-jar.js', '--html', 'page.html.txt');
    return { ...rest, stderr: stderr.replace(/"file:.*?page/g, '') };
  },
  async 'the file database H2'(start) {
    const sql = 'create table if not exists t(a int); insert into t values 7; select sum(a) from t';
    const jar = 'liquibase/dist/liquibase/internal/lib/h2.jar';
    const query = () => start(jar, 'org.h2.tools.Shell', '-url', 'jdbc:h2:./db', '-sql', sql);
    await query();
    const { stdout, ...rest } = await query();
    fs.rmSync(join(project, 'db.mv.db'));
    return { ...rest, stdout: stdout.replace(/\d+ ms/g, '') };
  },
};
test.skipIf(IS_NATIVE).each(share('windows tools', Object.keys(tools), 0))(
  '%s does as on HotSpot',
  { timeout: 3 * TIMEOUT },
  async (name) => {
    const folder = join(root, '.cache/hosts/windows-tools');
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies: TOOLS }));
    execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'], {
      cwd: folder,
    });
    fs.cpSync(inputs('dropin'), project, { recursive: true });
    const bin = join(provideJdk(25), 'bin');

    const expected = await tools[name]((script, ...args) => {
      const path = join(folder, 'node_modules', script);
      const [program, ...words] = script.endsWith('.jar') ? [join(bin, 'java'), '-cp', path] : [process.execPath, path];
      const settings = { cwd: project, env: { ...env, PATH: `${bin}:${env.PATH}` }, encoding: 'utf8' };
      const { status, stdout, stderr } = spawnSync(program, [...words, ...args], settings);
      return { status, stdout, stderr };
    });
    expect(expected.parser ?? expected.stdout + expected.stderr).toMatch(/class SumParser|is obsolete|^14$/m);
    await runNode([installed('@tazza/java-win32/install.js')]);
    fs.copyFileSync(join(project, 'node_modules/.bin/java.exe'), join(project, 'where.exe'));
    fs.copyFileSync(join(project, 'where.cjs'), join(project, 'where.exe.cjs'));
    const actual = await tools[name]((script, ...args) => {
      const path = spelled(join(folder, 'node_modules', script));
      if (script.endsWith('.jar')) return java('-cp', path, ...args);
      // Without `fetch`, a tool that finds no Java cannot download one.
      return runNode(['--no-experimental-fetch', path, ...args], { WINEPATH: `${installed('.bin')};${env.WINEPATH}` });
    });
    expect(actual).toEqual(expected);
  },
);
