import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { testJdks } from '@tazza/testkit';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { JdkError, findJdk, installedJdks } from '../src/node/index.ts';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tazza é ')));
afterAll(() => rmSync(folder, { recursive: true }));

function fakeJdk(name, version, { system = 'Linux', files = ['bin/java', 'lib/modules'] } = {}) {
  const home = join(folder, name);
  for (const part of ['bin', 'lib']) mkdirSync(join(home, part), { recursive: true });
  for (const file of files) writeFileSync(join(home, file), '');
  writeFileSync(join(home, 'release'), `JAVA_VERSION="${version}"\r\nOS_NAME="${system}"\r\n`);
  return home;
}

test.each(testJdks())('describes JDK $feature as it describes itself', ({ home }) => {
  const { stderr } = spawnSync(`${home}/bin/java`, ['-XshowSettings:properties', '-version'], { encoding: 'utf8' });
  const property = (name) => new RegExp(` ${name} = (.*)`).exec(stderr)[1];
  const jdk = findJdk({ explicit: home, env: {} });
  expect(jdk).toMatchObject({
    home: property('java.home'),
    feature: Number(property('java.specification.version')),
    runtimeVersion: property('java.runtime.version'),
  });
  expect(jdk.version).toBe(property('java.version').split('-')[0]);
});

test("on macOS, a JAVA_HOME that will not do gives way to a Linux JDK, and the Mac's own is never taken", () => {
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  onTestFinished(() => Object.defineProperty(process, 'platform', { value: platform }));
  const linked = fakeJdk('linked for a Mac', '25', { files: ['bin/java', 'lib/modules', 'lib/libjava.dylib'] });
  writeFileSync(join(linked, 'release'), 'JAVA_VERSION="25"\n');
  const linux = fakeJdk('for Linux', '25');
  for (const JAVA_HOME of [linked, folder]) {
    expect(findJdk({ env: { JAVA_HOME, PATH: `${linked}/bin:${linux}/bin` } }).home).toBe(linux);
  }
});

test('takes --jdk, then JAVA_HOME, then PATH, where 25 comes first', () => {
  const [jdk11, jdk17, jdk21, jdk25] = [11, 17, 21, 25].map((release) => fakeJdk(`jdk${release}`, `${release}.0.1`));
  mkdirSync(join(folder, 'links'));
  symlinkSync(`${jdk25}/bin/java`, join(folder, 'links/java'));
  const PATH = `${jdk11}/bin:${jdk17}/bin:${folder}/links`;
  expect(findJdk({ explicit: jdk17, env: { JAVA_HOME: jdk21, PATH } }).home).toBe(jdk17);
  expect(findJdk({ env: { JAVA_HOME: jdk21, PATH } }).home).toBe(jdk21);
  expect(findJdk({ env: { JAVA_HOME: '', PATH } }).home).toBe(jdk25);
  expect(installedJdks({ PATH }).map((jdk) => jdk.home)).not.toContain(jdk11);
});

test('finds the conda environment that the set-up made', () => {
  const home = fakeJdk('cache/jdks/openjdk-25/lib/jvm', '25');
  expect(findJdk({ env: { TAZZA_CACHE_DIR: join(folder, 'cache') } }).home).toBe(home);
});

test('takes no JDK from where another user could have put it', () => {
  for (const name of ['tmp/.jdks/a', 'tmp/.cache/tazza/jdks/a', 'tmp/.sdkman/candidates/java/a']) fakeJdk(name, '25');
  const tmp = join(folder, 'tmp');
  const found = (env) => installedJdks({ TMPDIR: tmp, ...env }).filter(({ home }) => home.startsWith(tmp));
  expect([found({}).length, found({ HOME: tmp }).length]).toEqual([0, 3]);
  for (const name of ['.jdks', '.cache/tazza/jdks', '.sdkman']) chmodSync(join(tmp, name), 0o777);
  expect(found({ HOME: tmp })).toEqual([]);
});

test.each([
  ['does not exist', () => join(folder, 'missing')],
  ['is not a JDK', () => folder],
  ['is JDK 1.8.0_402, a release that is not supported', () => fakeJdk('old', '1.8.0_402')],
  ['is a JDK for Darwin', () => fakeJdk('mac', '25', { system: 'Darwin' })],
  ['is a JDK for Darwin', () => fakeJdk('old-mac', '11', { system: 'Darwin' })],
  ['has no class library', () => fakeJdk('empty', '25', { files: [] })],
])('says that a named folder %s', (reason, make) => {
  const find = () => findJdk({ env: { JAVA_HOME: make() } });
  expect(find).toThrow(JdkError);
  expect(find).toThrow(`JAVA_HOME names ${make()}, which ${reason}`);
});
