import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { cacheEntries, cacheFolder, makePrivateFolder, newPartialFolder, writeCacheFile } from '../src/node/index.ts';

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tazza-cache-')));
afterAll(() => fs.rmSync(root, { recursive: true }));

function folder(name, mode = 0o700) {
  fs.mkdirSync(join(root, name));
  fs.chmodSync(join(root, name), mode);
  return join(root, name);
}

test('places the cache', () => {
  expect(cacheFolder({ TAZZA_CACHE_DIR: '/a', XDG_CACHE_HOME: '/b', HOME: '/c' })).toBe('/a');
  expect(cacheFolder({ XDG_CACHE_HOME: '/b', HOME: '/c' })).toBe('/b/tazza');
  expect(cacheFolder({ XDG_CACHE_HOME: '', HOME: '/c' })).toBe('/c/.cache/tazza');
  const own = `/d/tazza-${process.geteuid()}`;
  expect(cacheFolder({ TMPDIR: '/d' })).toBe(own);
  expect(cacheFolder({ TMPDIR: '/d', HOME: folder('home', 0o777) })).toBe(own);
});

test('trusts a folder only if nobody else can change or replace it', () => {
  const [open, sticky] = [folder('open', 0o777), folder('sticky', 0o1777)];
  fs.symlinkSync(folder('open/own'), join(root, 'to open'));
  fs.symlinkSync(basename(folder('own')), join(root, 'to own'));
  fs.symlinkSync('loop', join(root, 'loop'));
  const exposed = [open, sticky, `${open}/own`, `${open}/new`, `${root}/to open`, `${root}/loop`];
  expect(exposed.filter(makePrivateFolder)).toEqual([]);
  expect(fs.readdirSync(open)).toEqual(['own']);
  expect([`${sticky}/a/b`, `${root}/to own/a`].map(makePrivateFolder)).toEqual([true, true]);
  expect(fs.statSync(`${sticky}/a`).mode & 0o777).toBe(0o700);
});

test.runIf(process.geteuid() === 0)("distrusts another user's folder or link", () => {
  const [theirs, link] = [folder('theirs'), join(root, 'their link')];
  fs.symlinkSync(folder('mine'), link);
  for (const path of [theirs, link]) fs.lchownSync(path, 4242, 4242);
  expect([theirs, `${theirs}/a`, link].filter(makePrivateFolder)).toEqual([]);
});

test('removes what killed runs have left, but not what a live one is making', () => {
  const cache = folder('cache');
  const [live, old, killed] = [1, 2, 3].map(() => newPartialFolder(cache));
  fs.utimesSync(old, 0, 0);
  fs.renameSync(killed, killed.replace(`partial-${process.pid}`, `partial-${spawnSync('true').pid}`));
  writeCacheFile(join(cache, 'entry'), Uint8Array.of(1));
  expect(fs.readdirSync(cache).sort()).toEqual([basename(live), 'entry']);
  expect(cacheEntries(cache)).toMatchObject([{ path: join(cache, 'entry'), size: 1 }]);
});
