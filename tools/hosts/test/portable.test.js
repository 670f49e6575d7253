// The command and `createVm` in Bun and Deno, on arm64, without koffi, and on macOS or else on a mock of it.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile, hotspot, newFolder, run, share, testJdk } from '@tazza/testkit';
import { describe, expect, test } from 'vitest';
import { provideArm64Node, provideBun, provideDeno } from '../../setup/hosts.js';
import { provideJar } from '../../setup/jars.js';
import { root } from '../../setup/shell.js';

const MINUTES = 60_000;
const TAZZA = join(root, 'apps/cli/bin/portable.js');
const TOUR = fileURLToPath(new URL('portable/Tour.java', import.meta.url));
const NATIVE_ACCESS = '--enable-native-access=ALL-UNNAMED';
const EVERYWHERE = `locked true, mapped 78
2001-09-09T01:46:40.125Z true
a link of 100000
created new[new]
child true true
3 [a, b, c]
30000
selected 1, read 3
answered 2
datagram true
drew -2136609862
`;
const NO_NATIVE_CODE = 'UnsatisfiedLinkError, UnsupportedOperationException';

const EXAMPLES = [
  ['stream.js', () => [], 'Int32Array(5) [ 1, 9, 25, 49, 81 ] SLOWLY DOES IT'],
  ['gson.js', () => [provideJar('libgoogle-gson-java', 'gson.jar')], 'com.google.gson.JsonSyntaxException'],
  ['h2.js', () => [provideJar('libh2-java', 'h2.jar')], 'caffè latte: 250 ml cappuccino: 150 ml'],
];

const env = { TAZZA_CACHE_DIR: newFolder(), JAVA_HOME: testJdk().home, NO_COLOR: '1', FORCE_COLOR: undefined };
const nodeWith = (mock) => [process.execPath, '--require', join(root, 'packages/natives/test/process', mock)];

async function output([program, ...args]) {
  const { stdout, ...rest } = await run(program, args, { env, timeout: 20 * MINUTES });
  expect(rest, stdout).toEqual({ status: 0, stderr: '' });
  return stdout;
}

async function checkTour(engine, system, program = [TOUR]) {
  const printed = await output([...engine, TAZZA, NATIVE_ACCESS, ...program]);
  expect(printed).toBe(`${EVERYWHERE}${system}, ${NO_NATIVE_CODE}\n`);
}

async function checkExample(engine, [name, args, printed]) {
  const stdout = await output([...engine, join(root, 'examples/embedding', name), ...args()]);
  expect(stdout.replace(/\s+/g, ' ')).toContain(printed);
}

describe.runIf(process.platform === 'darwin')('on macOS', () => {
  const system = `Mac OS X, ${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}`;
  test('source launch', () => checkTour([process.execPath], system));
  test('source launch without koffi', () => checkTour(nodeWith('without-koffi.cjs'), system));
  test('createVm', () => checkExample([process.execPath], EXAMPLES[0]));
});

describe.runIf(process.platform === 'linux')('on Linux', { timeout: 30 * MINUTES }, () => {
  const compiled = async () => ['-cp', await compile([TOUR]), 'Tour'];

  test('HotSpot prints what is expected of the hosts', async () => {
    const { stdout } = await hotspot([NATIVE_ACCESS, ...(await compiled())]);
    expect(stdout).toBe(`${EVERYWHERE}Linux, amd64, works, works\n`);
  });

  describe.each([
    ['Bun', () => [provideBun()]],
    ['Deno', () => [provideDeno(), 'run', '--allow-all']],
  ])('%s', (name, engine) => {
    // The first source launch on an engine takes ten seconds.
    if (share('source launch', ['Bun', 'Deno']).includes(name)) {
      test('source launch', () => checkTour(engine(), 'Linux, amd64'));
    } else {
      test('a class', async () => checkTour(engine(), 'Linux, amd64', await compiled()));
    }
    test.for(share(name, EXAMPLES))('the example %s', (example) => checkExample(engine(), example));
  });

  test.each(
    share('mocks', [
      ['without-koffi.cjs', 'Linux, amd64'],
      ['as-macos.cjs', 'Mac OS X, aarch64'],
    ]),
  )('Node %s', async (mock, system) => checkTour(nodeWith(mock), system, await compiled()));

  /** The emulator takes minutes over start-up snapshots, so they are made here, by a Node that says it is that one. */
  async function onArm64(check) {
    const engine = provideArm64Node();
    const rename = `data:text/javascript,process.execPath=${encodeURIComponent(JSON.stringify(engine.at(-1)))}`;
    await check([...nodeWith('as-arm64.cjs'), '--import', rename]);
    await check(engine);
  }

  test('arm64 runs a class', () => onArm64(async (engine) => checkTour(engine, 'Linux, aarch64', await compiled())));

  describe.runIf(process.env.ALL_MODES)('arm64', () => {
    test('source launch', () => onArm64((engine) => checkTour(engine, 'Linux, aarch64')));
    test.for(EXAMPLES)('the example %s', (example) => onArm64((engine) => checkExample(engine, example)));
  });
});
