import { readFileSync } from 'node:fs';
import { JImage } from '@tazza/loader';
import { openFile } from '@tazza/loader/node';
import { BrowserHost } from '@tazza/natives/browser';
import { newFolder, testJdks } from '@tazza/testkit';
import { parseClass } from '@tazza/classfile';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  hiddenFieldsOf,
  jdwpRelease,
  maxMajorVersionOf,
  planSnapshots,
  PropertySources,
  sourceLauncher,
  wantsManagementAgent,
} from '../src/index.ts';
import { cacheFolder, findJdk, installedJdks, packJdk, shippedFiles } from '../src/node/index.ts';

const JDK = { home: '/jdk', feature: 21, runtimeVersion: '21.0.3+9-LTS' };

describe.each(testJdks())('the classes of JDK $feature', (jdk) => {
  function classFile(name) {
    const image = new JImage(openFile(`${jdk.home}/lib/modules`));
    onTestFinished(() => image.close());
    return parseClass(image.find(name).bytes);
  }

  test('have the newest version that it accepts', () => {
    expect(maxMajorVersionOf(jdk)).toBe(classFile('java/lang/Object').majorVersion);
  });

  test('include its source launcher', () => {
    const [module, name] = sourceLauncher(jdk.feature).split('/');
    expect(readFileSync(`${jdk.home}/release`, 'utf8')).toContain(module);
    expect(classFile(name.replaceAll('.', '/')).methods.map((method) => method.name)).toContain('main');
  });

  test('declare the fields that the VM does not add', () => {
    const fields = [...classFile('java/lang/Class').fields, ...(hiddenFieldsOf(jdk.feature)['java/lang/Class'] ?? [])];
    const names = fields.map(({ name }) => name).filter((name) => ['protectionDomain', 'signers'].includes(name));
    expect(names.sort()).toEqual(['protectionDomain', 'signers']);
  });
});

test('a debugger is told the version without its build', () => {
  expect(jdwpRelease(JDK)).toEqual({ feature: 21, version: '21.0.3', isWaitContention: true });
  expect(jdwpRelease({ ...JDK, feature: 25 }).isWaitContention).toBe(false);
});

test("the command line's properties win over the VM's, which stay the defaults", () => {
  const { vm, defaults, platform } = PropertySources.of(JDK, new BrowserHost(), [['java.class.path', 'a.jar']]);
  expect([vm.get('java.class.path'), defaults.get('java.class.path')]).toEqual(['a.jar', '']);
  expect([vm.get('java.home'), vm.get('java.vm.specification.version')]).toEqual(['/jdk', '21']);
  expect(platform).toMatchObject({ os_name: 'Linux', file_separator: '/' });
});

test('any property of the management agent starts it', () => {
  expect(wantsManagementAgent(new Map([['com.sun.management.jmxremote', '']]))).toBe(true);
  expect(wantsManagementAgent(new Map([['com.sun.other', '']]))).toBe(false);
});

test.each([
  ['an object such as { env: process.env }, not undefined', () => findJdk()],
  ['an object such as { env: process.env }, not "/jdk"', () => findJdk('/jdk')],
  ["explicit to be a JDK's folder, not 25", () => findJdk({ explicit: 25, env: {} })],
  ['from to be a URL, such as import.meta.url, not null', () => findJdk({ env: {}, from: null })],
  ['the variables of an environment, such as process.env, not an array', () => findJdk({ env: [] })],
  ['the variables of an environment, such as process.env, not undefined', () => installedJdks()],
  ['the variables of an environment, such as process.env, not "cache"', () => cacheFolder('cache')],
  ["the path of a JDK's home, not another object", () => shippedFiles(JDK)],
  ['a JDK, as findJdk gives it, not "/jdk"', () => packJdk('/jdk', newFolder())],
  ['the path of a folder, not undefined', () => packJdk(JDK)],
  ['a JDK, or an object such as { feature: 25 }, not 25', () => maxMajorVersionOf(25)],
  ['the number of a release, such as 25, not another object', () => sourceLauncher(JDK)],
  ['the number of a release, such as 25, not "21"', () => hiddenFieldsOf('21')],
  ['a JDK, as findJdk gives it, not a function', () => jdwpRelease(findJdk)],
  ['a Host of @tazza/natives, not a function', () => PropertySources.of(JDK, BrowserHost, [])],
  ['pairs of a name and a value, not another object', () => PropertySources.of(JDK, new BrowserHost(), { a: 'b' })],
  ['a PropertySources, not another object', () => planSnapshots(new Map(), () => true)],
  [
    'a function that says whether a path exists, not true',
    () => planSnapshots(new PropertySources(new Map(), {}), true),
  ],
])('a wrong argument is told: expected %s', async (message, call) => {
  await expect(async () => call()).rejects.toThrow(new TypeError(`expected ${message}`));
});
