import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { testJdks } from '../../../tools/test-jdk.js';
import { Workbench } from './harness.js';

const SOURCE = fileURLToPath(new URL('launch/Mains.java', import.meta.url));
const jdks = testJdks();
const bench = new Workbench();
let classes;
beforeAll(async () => {
  [classes] = await Promise.all([bench.compile(jdks[0], [SOURCE], ['--release', '17']), bench.build()]);
  writeFileSync(join(classes, 'Cut.class'), readFileSync(join(classes, 'Mains.class')).subarray(0, 40));
  mkdirSync(join(classes, 'wrong'));
  writeFileSync(join(classes, 'wrong/Mains.class'), readFileSync(join(classes, 'Mains.class')));
});
afterAll(() => bench.remove());

const tazza = (...args) => bench.tazza(jdks[0], ['-cp', classes, ...args]);

async function likeJava(jdk, args) {
  const command = ['-cp', classes, ...args];
  const [actual, expected] = await Promise.all([bench.tazza(jdk, command), bench.hotspot(jdk, command)]);
  expect(actual).toEqual(expected);
}

describe.each(jdks)('as java on JDK $feature', (jdk) => {
  test.each([
    [['Mains$Inherited', 'é ü 日本', '', '-Dx']],
    [['Mains$Instance', 'one']],
    [['Mains$NoParameter']],
    [['Mains$BadInitializer']],
    [['Missing']],
  ])('%j', (args) => likeJava(jdk, args));

  if (jdk.feature === 21)
    test('an instance main as a preview', () => likeJava(jdk, ['--enable-preview', 'Mains$Instance']));
});

test.each([
  [['Mains$None']],
  [['Mains$FromDefault']],
  [['Cut']],
  [['wrong.Mains']],
  [['-m', 'no.such.module']],
  [['--describe-module', 'java.transaction.xa']],
  [['-XX:MaxJavaStackTraceDepth=3', '-XX:-ShowCodeDetailsInExceptionMessages', 'Mains$Failing']],
])('as java: %j', (args) => likeJava(jdks[0], args));

test('-version names Tazza and its mode', async () => {
  const { status, stdout, stderr } = await tazza('-Xint', '-version');
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  expect(stderr).toMatch(/^openjdk version ".*\n.*\nTazza .*interpreted mode\)\n$/);
});

test('logs classes and collections', async () => {
  const { stdout } = await tazza('-verbose:class', '-verbose:gc', '-Xmx16m', 'Mains$Churn');
  expect(stdout).toMatch(/\[class,load\] java\.lang\.Object source: /);
  expect(stdout).toMatch(/\[class,load\] Mains\$Churn source: file:/);
  expect(stdout).toMatch(/\[gc *\] GC\(0\) Pause Young \(Allocation Failure\) \d+M->\d+M/);
  expect(stdout).toMatch(/Pause Full \(System\.gc\(\)\)/);

  const file = join(bench.newFolder(), 'gc.log');
  await tazza(`-Xlog:gc:file=${file}`, '-XX:+DisableExplicitGC', '-Xmx16m', 'Mains$Churn');
  expect(readFileSync(file, 'utf8')).toMatch(/Pause Young/);
  expect(readFileSync(file, 'utf8')).not.toMatch(/System\.gc/);
});

test('a deterministic run repeats exactly, under any collector', async () => {
  const first = await tazza('-XX:+Deterministic', 'Mains$Race');
  expect(first).toMatchObject({ status: 0, stdout: expect.stringMatching(/^[012]{60} /) });
  expect(await tazza('-XX:+Deterministic', '-XX:GC=semispace', 'Mains$Race')).toEqual(first);
  expect((await tazza('Mains$Race')).stdout).not.toBe(first.stdout);
});

test('a heap of 3 GiB works, and a larger one is lowered with a warning', async () => {
  expect(await tazza('-Xmx3g', 'Mains$HighAddresses')).toEqual({
    status: 0,
    stdout: '999 java.lang.IllegalStateException: at 999 main 3\n',
    stderr: '',
  });
  expect(await tazza('-Xmx8g', 'Mains$Echo', 'ran')).toMatchObject({
    stdout: 'ran\n',
    stderr: expect.stringMatching(/^Tazza VM warning: the maximum heap size is lowered to 3\d{3} MiB/),
  });
});

test.each([
  [['-XX:GC=nonesuch'], /^Error: unknown collector 'nonesuch'/],
  [['-Xlog:gc:file=/no/such/folder/gc.log'], /^Error: cannot open the log file .*ENOENT/],
  [['-Djava.system.class.loader=Nope'], /^Error: the class library failed to start\njava.lang.Error: Nope/],
])('%j ends with a message', async (flags, message) => {
  const { status, stderr } = await tazza(...flags, 'Mains$Echo');
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\.js:\d/);
  expect(status).toBe(1);
});
