// Native code in a VM that JavaScript has made.
import { buildId, compile, sharedFolder, testJdk } from '@tazza/testkit';
import { createVm } from '@tazza/vm/embed';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { compileLibraries, source } from './fixture.js';

const jdk = testJdk();
let settings;
beforeAll(async () => {
  vi.stubEnv('TAZZA_CACHE_DIR', sharedFolder);
  const classPath = await compile([source('Functions.java'), source('Blocking.java')]);
  const properties = { 'java.library.path': compileLibraries(jdk, ['functions', 'blocking']) };
  settings = { classPath, properties, stderr: { write() {} } };
});
afterAll(() => void vi.unstubAllEnvs());

/** A VM, its class `Functions`, and a function that loads a library for that. */
async function start(options) {
  const vm = await createVm({ ...settings, ...options }, buildId());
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
  await expect(createVm({ libraries: { a: { echo() {} } } })).rejects.toThrow(/^libraries must be/);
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
