import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { expect, test } from './fixture.js';
import { serve } from './static-host.js';
import { buildPage } from './storage/build.js';

test('a store keeps what was forced when its tab is killed, and has one user and a quota', async ({ site }) => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'tazza-storage-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  await buildPage(folder);
  const host = await serve(folder);
  onTestFinished(host.close);
  const options = { storage: 'notes', classPath: [`${host.url}h2.jar`, `${host.url}keeper.jar`] };
  const context = site.page.context();
  const open = async () => {
    const page = await context.newPage();
    await page.goto(host.url);
    return page;
  };
  const start = (page) =>
    page.evaluate(async (options) => {
      window.vm = await window.tazza.createVm(options);
      window.Keeper = await window.vm.loadClass('Keeper');
    }, options);
  const call = (page, name, ...args) => page.evaluate(([name, args]) => window.Keeper[name](...args), [name, args]);

  const first = await open();
  expect(host.asked.join()).not.toMatch('storage');
  // The quota holds for as long as the session that has set it.
  const settings = await context.newCDPSession(site.page);
  await settings.send('Storage.overrideQuotaForOrigin', { origin: new URL(host.url).origin, quotaSize: 4 * 2 ** 20 });
  await start(first);
  const second = await open();
  const refusal = expect(second.evaluate(() => window.tazza.deleteStorage('notes'))).rejects.toThrow('is in use');
  expect(await call(first, 'addRow', 'one')).toBe('[one]');
  expect(await call(first, 'fill')).toBe('No space left on device');
  await refusal;
  await call(first, 'writeSynchronously', 'synced');
  const crashed = first.waitForEvent('crash');
  (await context.newCDPSession(first)).send('Page.crash').catch(() => {});
  await crashed;

  const third = await open();
  const printed = await third.evaluate((options) => window.inWorker(options), {
    ...options,
    args: ['synced', 'small'],
  });
  expect(printed).toBe('synced\nfits\n');
  await start(third);
  expect(await call(third, 'addRow', 'two')).toBe('[one, two]');
  const mapped = await third.evaluate(async () => {
    const Files = window.vm.sync.loadClass('java.nio.file.Files');
    return Files.readString(window.vm.sync.loadClass('java.nio.file.Path').of('mapped'));
  });
  expect(mapped).toBe('mapped');

  const ending = third.evaluate(async () => {
    const RandomAccessFile = await window.vm.loadClass('java.io.RandomAccessFile');
    const file = await new RandomAccessFile('unforced', 'rw');
    await file.write(Uint8Array.from({ length: 5 * 2 ** 20 }, () => 256 * Math.random()));
    await window.vm.dispose();
  });
  await expect(ending).rejects.toThrow("the store notes lacks Java's latest changes: the browser's storage is full");
}, 400_000);
