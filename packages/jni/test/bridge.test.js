// The public API, on a runtime with no JDK.
import { join } from 'node:path';
import { Access, ClassWriter, StandaloneRuntime } from '@tazza/runtime/standalone';
import { testJdk } from '@tazza/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { Bridge, MappingGuard } from '../src/index.ts';
import { koffiPlatform } from '../src/node/index.ts';
import { compileLibraries } from './fixture.js';

const platform = koffiPlatform();

async function start() {
  const writer = new ClassWriter('Blocking');
  writer.method(Access.Static | Access.Native, 'hold', '(Z)I').method(Access.Static | Access.Native, 'absent', '()V');
  const vm = await StandaloneRuntime.create({ classes: [writer] });
  const bridge = new Bridge(vm, { platform });
  onTestFinished(() => bridge.dispose());
  return { vm, bridge, type: vm.classes.boot('Blocking') };
}

test('a library is opened, linked, called and closed', async () => {
  const path = join(compileLibraries(testJdk(), ['blocking']), 'libblocking.so');
  const { vm, bridge, type } = await start();
  const link = (name) => vm.run(() => bridge.link(type.declaredMethod(name)));
  const handle = await vm.run(() => bridge.open(path));
  expect(await vm.run(() => bridge.initialize(handle, type.loader))).toBe(0x1_0001);
  expect(['Java_Blocking_hold', 'absent'].map((name) => bridge.find(handle, name) !== 0n)).toEqual([true, false]);
  expect(await link('absent')).toBe(`there is no Java_Blocking_absent or Java_Blocking_absent__ in ${path}`);

  const body = await link('hold');
  const hold = (isHeld) =>
    vm.run(function* () {
      const result = body(vm, isHeld);
      return typeof result === 'object' ? yield* result : result;
    });
  const EPERM = 1;
  expect([await hold(1), await hold(0), await hold(0)]).toEqual([0, 0, EPERM]);

  await vm.run(() => bridge.close(handle));
  expect(await link('hold')).toBe('');
  await expect(vm.run(() => bridge.open(`${path}.1`))).rejects.toMatchObject({
    name: 'java.lang.UnsatisfiedLinkError',
    message: expect.stringContaining('cannot open shared object file'),
  });
});

test('a wrong argument gets a TypeError that says what was expected', async () => {
  const { vm, bridge, type } = await start();
  for (const [wrong, expected] of [
    [() => new Bridge({ runtime: vm }, { platform }), 'vm must be a Runtime'],
    [() => new Bridge(vm), 'options.platform must be a Platform'],
    [() => new Bridge(vm, { platform, mode: 'fast' }), 'options.mode must be one of auto, direct, thread'],
    [() => new Bridge(vm, { platform, print: console }), 'options.print must be a function'],
    [() => new Bridge(vm, { platform, library: 'libm.so' }), 'options.library must be a ClassLibrary'],
    [() => bridge.open().next(), 'path must be the path or the name of a shared library'],
    [() => bridge.initialize(1n).next(), "loader must be a class's `loader`"],
    [() => bridge.initialize(1n, type.loader).next(), 'handle must be that of a library that is open'],
    [() => bridge.close(1n).next(), 'handle must be that of a library that is open'],
    [() => bridge.find(1, 'main'), 'handle must be what open gives'],
    [() => bridge.find(0n), 'name must be the name of a symbol'],
    [() => bridge.link('hold').next(), 'method must be a native Method'],
    [() => MappingGuard.open(platform), 'vm must be a Runtime'],
    [() => MappingGuard.open(vm, koffiPlatform), 'platform must be a Platform'],
  ]) {
    expect(wrong, String(wrong)).toThrow(TypeError);
    expect(wrong).toThrow(expected);
  }
});
