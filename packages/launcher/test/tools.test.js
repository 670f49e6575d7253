import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseCommandLine } from '@tazza/launcher';
import { newFolder, testJdk } from '@tazza/testkit';
import { expect, test } from 'vitest';

const folder = realpathSync(newFolder());
const env = { JAVA_HOME: testJdk().home, TAZZA_CACHE_DIR: join(folder, 'cache') };
const parseIn = (variables, ...argv) =>
  parseCommandLine(argv, { ...env, ...variables }, () => {}, { words: ['/bin/true'] });
const parse = (...argv) => parseIn({}, ...argv);

test("a tool's launcher takes -J options and wildcards, and leaves the rest to the tool", () => {
  writeFileSync(join(folder, 'a.jar'), '');
  const args = ['-J-Xmx64m', '-J-cp', '-Jplug-ins', '-cp', `${folder}/*`, '@sources', '--help'];
  const { launch, options, commandLine, jdk } = parseIn({ JDK_JAVA_OPTIONS: '-Xint' }, '--tool=javac', ...args);
  expect(launch.args).toEqual(['-cp', `${folder}/a.jar`, '@sources', '--help']);
  expect(options).toMatchObject({ maxHeapSize: 64 << 20, mode: 'mixed' });
  expect(options.properties.get('java.class.path')).toBe('plug-ins');
  expect(commandLine).toEqual([join(jdk.javaHome, 'bin/javac'), ...args]);
  expect(parse('--tool=keytool', '-cp', `${folder}/*`).launch.args).toEqual(['-cp', `${folder}/*`]);
  expect(parse('--tool=jar', '-J-version', 'tf').launch.kind).toBe('version');
});

test("jlink's launcher reads argument files", () => {
  writeFileSync(join(folder, 'options'), '--output "a b"');
  expect(parse('jlink', `@${folder}/options`, '@@x').launch.args).toEqual(['--output', 'a b', '@x']);
});

test.each(['home', 'jar', 'types'])('to java itself, %s is a class', (what) => {
  expect(parse('--tool=java', what).launch).toEqual({ kind: 'class', what, args: [] });
});

test("home prints java.home, and a home's own commands keep to it", () => {
  expect(parse('home').text).toBe(parse('Main').jdk.javaHome);
  const named = join(folder, 'named');
  expect(parse('home', named).text).toBe(named);
  const { jdk } = parseIn({ JAVA_HOME: '/none' }, `--tool=${named}/bin/java`, 'Main');
  expect(jdk).toEqual({ ...testJdk(), javaHome: named });
});

test.each([
  [['--tool=toString'], "there is no tool 'toString'"],
  [['--tool=javac', '-J', '-Xint'], 'should not be followed by a space'],
  [['home', '--help'], 'Usage: tazza'],
  [['home', testJdk().home], 'it is not empty'],
])('refuses %s', (argv, message) => {
  expect(() => parse(...argv)).toThrow(message);
});
