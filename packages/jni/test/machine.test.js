// The machine code, run against the C library with no VM behind it.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Memory } from '@tazza/heap-gc';
import { NativeMemory } from '@tazza/loader';
import { ADDRESS_BASE, NATIVE_START } from '@tazza/runtime';
import fc from 'fast-check';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { Words } from '../src/env/arguments.ts';
import { writeSharedObject } from '../src/machine/elf.ts';
import { placesOf, resultPlace, stackBytesOf } from '../src/machine/coroutine.ts';
import { FiberOutcome } from '../src/machine/layout.ts';
import { Machine } from '../src/machine/machine.ts';
import { ProcessMemory } from '../src/machine/process-memory.ts';
import { koffiPlatform } from '../src/node/index.ts';

const SIZE = 2 ** 22;
const platform = koffiPlatform();
const symbol = (name) => platform.libc('dlsym', 0, name);

function fakeVm() {
  const memory = new Memory(SIZE);
  return { memory, area: { native: new NativeMemory(memory, NATIVE_START, SIZE) }, options: { heap: { start: SIZE } } };
}

const vm = fakeVm();
const early = vm.area.native.allocate(6);
vm.memory.u8.set(new TextEncoder().encode('early\0'), early);
const memory = new ProcessMemory(vm, platform, []);
const machine = new Machine(platform, memory, 'auto', () => expect.unreachable());
// Another file of tests may be next in this process.
afterAll(() => (machine.close(), memory.release()));

function begin(coroutine, address, types, values) {
  const places = placesOf(types);
  coroutine.prepare(address, stackBytesOf(places));
  places.forEach((place, i) => coroutine.write(place, types[i], values[i]));
}

test('what was at a raw address before the bridge is there for C, and stays the same memory', () => {
  const address = Number(ADDRESS_BASE) + early;
  expect(platform.libc('strlen', address)).toBe(5);
  platform.libc('memset', address, 69, 1);
  expect(vm.memory.u8[early]).toBe(69);
});

test('a second VM is refused', () => {
  expect(() => new ProcessMemory(fakeVm(), platform, [])).toThrow(
    expect.objectContaining({ message: expect.stringMatching(/^another VM/) }),
  );
});

describe.each([
  ...(machine.canLend
    ? [["on the VM's thread", (coroutine) => machine.lend(coroutine) !== FiberOutcome.StillRuns]]
    : []),
  ['on its own thread', (coroutine) => machine.resume(coroutine)],
])('a fiber %s', (_, resume) => {
  const coroutine = machine.newFiber();
  const turn = (coroutine) =>
    resume(coroutine) || !coroutine.unwatch() || new Promise((resolve) => (coroutine.onRing = resolve));

  test('passes any mix of arguments to a variadic function', async () => {
    const argument = fc.oneof(
      fc.integer().map((value) => ['I', '%d', value]),
      fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map((value) => ['J', '%ld', value]),
      fc.integer().map((value) => ['D', '%.0f', value]),
    );
    const [format, output] = [memory.allocate(200), memory.allocate(1000)];
    const property = fc.asyncProperty(fc.array(argument, { maxLength: 30, size: 'max' }), async (args) => {
      const column = (index) => args.map((row) => row[index]);
      memory.buffer(format, 200).set(new TextEncoder().encode(`${column(1).join()}\0`));
      begin(coroutine, symbol('sprintf'), ['P', 'P', ...column(0)], [output, format, ...column(2)]);
      await turn(coroutine);
      expect(new TextDecoder().decode(memory.cString(output))).toBe(column(2).join());
    });
    await fc.assert(property, { seed: 1 });
  });

  test('serves entries, and makes calls while C waits in one', async () => {
    const values = memory.allocate(4 * 5);
    [3, -9, 1, -4, 7].forEach((value, i) => memory.setInt32(values + 4 * i, value));
    begin(coroutine, symbol('qsort'), [...'PPPP'], [values, 5, 4, machine.entry(1000)]);
    for (await turn(coroutine); !coroutine.hasReturned; await turn(coroutine)) {
      expect(coroutine.event).toBe(1000);
      const args = new Words(memory, coroutine.frame);
      const sizes = [];
      for (const address of [args.pointer(), args.pointer()]) {
        begin(coroutine, symbol('abs'), ['I'], [memory.int32(address)]);
        await turn(coroutine);
        sizes.push(coroutine.read(resultPlace('I'), 'I'));
      }
      coroutine.answer('I', sizes[0] - sizes[1]);
    }
    expect([0, 1, 2, 3, 4].map((i) => memory.int32(values + 4 * i))).toEqual([1, 3, -4, 7, -9]);
  });

  test('keeps errno', async () => {
    begin(coroutine, symbol('close'), ['I'], [-1]);
    await turn(coroutine);
    expect([coroutine.read(resultPlace('I'), 'I'), coroutine.errno]).toEqual([-1, 9]);
  });
});

test("the system's loader finds the symbols of a shared object, by name and by version", () => {
  const folder = mkdtempSync(join(tmpdir(), 'tazza-elf-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const symbols = new Map(['first', 'fir', 'last'].map((name, i) => [name, 2 ** 46 + i]));
  writeFileSync(join(folder, 'file.so'), writeSharedObject('libnamed.so', 'A_long_version_1.1', symbols));
  expect(platform.libc('dlopen', join(folder, 'file.so'), 1)).not.toBe(0);
  const handle = platform.libc('dlopen', 'libnamed.so', 1);
  expect([...symbols.keys(), 'absent'].map((name) => platform.libc('dlsym', handle, name))).toEqual([
    ...symbols.values(),
    0,
  ]);
  expect(platform.libc('dlvsym', handle, 'fir', 'A_long_version_1.1')).toBe(2 ** 46 + 1);
  expect(platform.libc('dlvsym', handle, 'fir', 'another')).toBe(0);
});
