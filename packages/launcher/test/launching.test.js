// From a command line to a program's main method, held against the real launcher.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, hotspot, newFolder, share, tazza, testJdks } from '@tazza/testkit';
import { beforeAll, describe, expect, test } from 'vitest';

const jdks = testJdks();
const classes = newFolder();
beforeAll(async () => {
  const compiled = await compile([new URL('Mains.java', import.meta.url)], { options: ['--release', '17'] });
  cpSync(compiled, classes, { recursive: true });
  writeFileSync(join(classes, 'Cut.class'), readFileSync(join(classes, 'Mains.class')).subarray(0, 40));
  mkdirSync(join(classes, 'wrong'));
  writeFileSync(join(classes, 'wrong/Mains.class'), readFileSync(join(classes, 'Mains.class')));
});

async function likeJava(jdk, args) {
  const command = ['-cp', classes, ...args];
  const [actual, expected] = await Promise.all([tazza(command, { jdk }), hotspot(command, { jdk })]);
  expect(actual).toEqual(expected);
}

describe.each([jdks[0], ...share('launching', jdks.slice(1))])('as java on JDK $feature', (jdk) => {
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
  const { status, stdout, stderr } = await tazza(['-Xint', '-version']);
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  expect(stderr).toMatch(/^openjdk version ".*\n.*\nTazza .*interpreted mode\)\n$/);
});
