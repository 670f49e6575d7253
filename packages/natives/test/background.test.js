// Which file calls leave the VM's thread. The clock is the test's.
import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { backgrounds } from '../src/host/background.ts';
import { dedicateThreads } from '../src/node/index.ts';
import { setUp } from './support.js';

let now = 1000;
beforeAll(() => {
  vi.spyOn(process, 'uptime').mockImplementation(() => now / 1000);
  // No call counts as having waited, however loaded the machine is.
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
});
afterAll(() => void vi.restoreAllMocks().useRealTimers());

function start() {
  const { host, folder } = setUp();
  const background = backgrounds.get(host.files);
  return { host, folder, background, call: (name, ...args) => background.onPath(name, args) };
}

test('calls that free a large file or read a long folder leave, and small ones do not', async () => {
  const { folder, background, call } = start();
  const path = join(folder, 'a');
  const file = call('open', path, { write: true, create: true });
  expect(background.onFile(file, 'close', [])).toBeUndefined();
  file.truncate(2 ** 30);
  const large = call('open', path, { read: true });
  await expect(background.onFile(large, 'close', [])).resolves.toBeUndefined();
  await expect(call('unlink', path)).resolves.toBeUndefined();
  expect(call('list', folder)).toEqual([]);

  const names = Array.from({ length: 2100 }, (_, i) => `n${i}`).sort();
  fs.writeFileSync(join(folder, names[0]), '');
  for (const name of names.slice(1)) fs.linkSync(join(folder, names[0]), join(folder, name));
  await expect(call('list', folder).then((all) => all.sort())).resolves.toEqual(names);
});

test('a file system that wraps another has no way round it', () => {
  const { files } = start().host;
  expect([Object.create(files), new Proxy(files, {})].map((guard) => backgrounds.has(guard))).toEqual([false, false]);
});

test('in a process of its own, occasional calls all leave, and a dense run loses a fiftieth of its time', async () => {
  const { folder, call } = start();
  dedicateThreads();
  const count = async (calls, pause) => {
    let left = 0;
    for (let i = 0; i < calls; i++) {
      now += pause;
      const status = call('status', folder, true);
      if (status instanceof Promise) [left, now] = [left + 1, now + 0.1];
      expect((await status).isDirectory()).toBe(true);
    }
    return left;
  };
  expect(await count(20, 100)).toBe(20);
  // That uses up what has been saved.
  await count(300, 0);
  expect(await count(1000, 0.1)).toBeCloseTo(20, -1);
});
