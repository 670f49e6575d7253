import { closeSync, openSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Memory } from '@tazza/heap-gc';
import { Globals } from '@tazza/runtime';
import { newFolder } from '@tazza/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { MappingGuard } from '../src/index.ts';
import { PAGE } from '../src/machine/layout.ts';
import { MapFlag, Protection } from '../src/machine/process-memory.ts';
import { koffiPlatform } from '../src/node/index.ts';

const [START, LENGTH] = [2 ** 20, 2 * PAGE];

test('a read past the end of a mapped file gives zero and takes the fuel, until the mapping is put back', () => {
  const [platform, memory, path] = [koffiPlatform(), new Memory(2 * START), join(newFolder(), 'mapped')];
  writeFileSync(path, Buffer.alloc(LENGTH, 7));
  const [address, fd] = [platform.addressOf(memory.u8) + START, openSync(path, 'r')];
  expect(platform.libc('mmap', address, LENGTH, Protection.Read, MapFlag.Shared | MapFlag.Fixed, fd, 0)).toBe(address);
  closeSync(fd);
  const guard = MappingGuard.open({ memory, scheduler: { halted: new Promise(() => {}) } }, platform);
  guard.add(START, LENGTH);
  onTestFinished(() => guard.remove(START));
  const read = () => [memory.u8[START], memory.u8[START + PAGE], Math.sign(memory.i32[Globals.fuel >>> 2])];
  expect([read(), guard.recover()]).toEqual([[7, 7, 0], false]);

  truncateSync(path, PAGE);
  expect([read(), guard.recover()]).toEqual([[7, 0, -1], true]);

  writeFileSync(path, Buffer.alloc(LENGTH, 9));
  expect([read(), guard.recover()]).toEqual([[9, 9, 0], false]);
});
