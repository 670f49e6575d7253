// Native code in a VM that JavaScript has made.
import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { testJdks } from '../../../../tools/test-jdk.js';
import { buildFixture } from '../embed/fixture.js';
import { compileLibraries, source } from './compile.js';

const [jdk] = testJdks();
let fixture;
beforeAll(async () => {
  fixture = await buildFixture();
  execFileSync(`${jdk.home}/bin/javac`, ['-d', fixture.classes, source('Functions.java'), source('Blocking.java')]);
  compileLibraries(jdk.home, fixture.classes, ['functions', 'blocking']);
});
afterAll(() => fixture.remove());

/** A VM, its class `Functions`, and a function that loads a library for that. */
async function start(options) {
  const properties = { 'java.library.path': fixture.classes };
  const vm = await fixture.api.createVm({ classPath: fixture.classes, properties, stderr: { write() {} }, ...options });
  onTestFinished(() => vm.dispose());
  const Functions = vm.sync.loadClass('Functions');
  return { vm, Functions, load: (name) => Functions.load(name) };
}

const unsatisfied = (pattern) =>
  expect.objectContaining({ name: 'java.lang.UnsatisfiedLinkError', message: expect.stringMatching(pattern) });

test('loadLibrary finds a library of JavaScript', async () => {
  const methods = { echoLong: (value) => value + 1n, over_loaded: () => 1, 'over_loaded()': async () => 2 };
  const { Functions, load } = await start({ libraries: { functions: { Functions: methods } }, policy: {} });
  expect(() => Functions.echoLong(1n)).toThrow(unsatisfied(/echoLong/));
  load('functions');
  expect([Functions.echoLong(1n), Functions.over_loaded(null, null)]).toEqual([2n, 1]);
  expect(await Functions.$async.over_loaded()).toBe(2);
  const error = await Functions.$async.echoByte(1).catch((thrown) => thrown);
  expect(error.cause.message).toBe('the JavaScript library functions has no Functions.echoByte');
  await expect(fixture.api.createVm({ libraries: { a: { echo() {} } } })).rejects.toThrow(/^libraries must be/);
});

test('a policy refuses shared libraries and the foreign linker', async () => {
  const { vm, load } = await start({ policy: { read: ['/'], processes: true } });
  expect(() => load('functions')).toThrow(unsatisfied(/libfunctions.so: a VM with a policy runs no native code/));
  if (jdk.feature < 22) return;
  expect(() => vm.sync.loadClass('java.lang.foreign.Linker').nativeLinker()).toThrow(/does not support native linker/);
});

test('a synchronous call waits for C that takes long', async () => {
  const { vm } = await start();
  expect(vm.sync.loadClass('Blocking').nap(200)).toBe(0);
});

test('VMs take turns at native code', async () => {
  const [first, second] = [await start(), await start()];
  first.load('functions');
  expect(first.Functions.strings('first')[1]).toBe('first');
  expect(() => second.load('functions')).toThrow(unsatisfied(/another VM of this process/));
  await first.vm.dispose();
  second.load('functions');
  expect(second.Functions.strings('second')[1]).toBe('second');
});
