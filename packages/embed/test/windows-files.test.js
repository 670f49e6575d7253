// A policy on Windows, over a disk in memory that has its ways with names. tools/hosts/test/windows.test.js has the real one.
import { win32 } from 'node:path';
import { Quota } from '@tazza/natives';
import { BrowserHost } from '@tazza/natives/browser';
import { describe, expect, test } from 'vitest';
import { confineOnWindows } from '../src/node/policy/windows-files.ts';

const raw = String.raw;
const VOLUMES = { 'C:\\': '/c', 'S:\\': '/c/work/out', '\\\\HOST\\GIVEN\\': '/given', '\\\\HOST\\OTHER\\': '/other' };
const LINKS = { 'work/out/away': raw`C:\work\private`, 'work/out/far': raw`\\host\other`, 'work/out/near': raw`..\in` };
const shortName = (name) => `${name.replace(' ', '').slice(0, 6).toUpperCase()}~1`;

function setUp(hasMemory) {
  const host = new BrowserHost();
  const disk = host.files;
  for (const path of [
    '/c/work/in/a',
    '/c/work/private/a',
    '/c/work/out/the cache/a',
    '/given/a',
    '/other/a',
    '/c/jdk/a',
  ])
    disk.put(path, path);
  for (const [path, target] of Object.entries(LINKS)) disk.symbolicLink(target, `/c/${path}`);
  const reached = new Set();
  const inner = (path) => {
    const root = win32.parse(path).root.toUpperCase();
    reached.add(root);
    const step = (folder, name) => {
      const isIt = (other) => [other.toUpperCase(), shortName(other)].includes(name.toUpperCase());
      return `${folder}/${(disk.status(folder, false) && disk.list(folder).find(isIt)) ?? name}`;
    };
    return path
      .slice(root.length)
      .split('\\')
      .filter(Boolean)
      .reduce(step, VOLUMES[root] ?? '/absent');
  };
  const outer = (path) => {
    const [root, folder] = Object.entries(VOLUMES).find(([, above]) => path.startsWith(above));
    return win32.join(root, path.slice(folder.length));
  };
  const own = {
    realPath: (path) => outer(inner(path)),
    rename: (from, to) => disk.rename(inner(from), `${inner(win32.dirname(to))}/${win32.basename(to)}`),
  };
  const files = new Proxy(own, {
    get: (_, name) => own[name] ?? ((path, ...rest) => disk[name](inner(path), ...rest)),
  });
  const folders = { workingDirectory: raw`C:\WORK`, temporaryDirectory: 'C:\\Temp\\', userHome: raw`C:\Users\me` };
  const machine = Object.assign(Object.create(host), { files, platform: () => folders });
  const grants = { read: [raw`C:\Work\IN`, raw`\\host\given`], write: ['S:\\'], sealed: [raw`C:\work\out\the cache`] };
  const confine = (more) =>
    confineOnWindows(machine, { ...grants, jdk: raw`C:\jdk`, hasMemory, diskQuota: new Quota(), ...more });
  return { disk, reached, confine, files: confine() };
}

function codeOf(action) {
  try {
    action();
    return 'done';
  } catch (error) {
    return error.code ?? error;
  }
}

describe.each([false, true])('with files in memory: %s', (hasMemory) => {
  const { disk, reached, confine, files } = setUp(hasMemory);
  const read = (path) => codeOf(() => files.open(path, { read: true }).close());
  const write = (path) => codeOf(() => files.open(path, { write: true, create: true }).close());
  const expectAll = (action, paths, code) => expect(paths.map(action)).toEqual(paths.map(() => code));

  test('a grant is reached by every spelling', () => {
    const paths = [raw`IN\A`, 'c:in/a', raw`\work\in\a`, raw`\\?\C:\work\in\a`, raw`out\NEAR\a`, raw`private\..\in\a`];
    expectAll(read, [...paths, raw`\\HOST\given\a`, raw`\\?\UNC\host\given\a`, raw`out\THECAC~1\a`], 'done');
    expectAll(write, [raw`OUT\new`, raw`s:\other`], 'done');
    expect(files.realPath(raw`s:\THECAC~1\A`)).toBe(raw`C:\work\out\the cache\a`);
    expect([raw`out\near`, raw`out\away`].map(files.readLink)).toEqual([raw`..\in`, raw`C:\work\private`]);
  });

  test('nothing else is, and no other share is so much as looked at', () => {
    const paths = [raw`private\a`, raw`PRIVAT~1\a`, raw`out\AWAY\a`, raw`out\far\a`, raw`\\host\other\a`, 'D:a'];
    expectAll(read, paths, hasMemory ? 'ENOENT' : 'EACCES');
    expect(codeOf(() => files.open(raw`out\away`, { read: true, noFollow: true }))).toBe('ELOOP');
    expect([...reached].sort()).toEqual(['C:\\', 'S:\\', '\\\\HOST\\GIVEN\\']);
  });

  test('what is read or sealed cannot be changed by any spelling', () => {
    expectAll(
      write,
      [raw`in\A`, raw`out\near\b`, raw`out\THE CACHE\b`, raw`out\thecac~1\b`, raw`S:\THECAC~1\a`],
      'EACCES',
    );
    expect(codeOf(() => files.rename(raw`out\THECAC~1`, raw`out\moved`))).toBe('EACCES');
    expect(codeOf(() => files.symbolicLink('new', raw`out\link`))).toBe('EPERM');
  });

  test('streams, devices and names that Windows would change are refused', () => {
    const names = [
      'new:stream',
      'the cache::$INDEX_ALLOCATION\\b',
      'the cache.\\b',
      'the cache \\b',
      'CON',
      'com1.txt',
    ];
    const devices = [raw`\\.\NUL`, raw`\\.\C:\work\out\new`, raw`\\?\GLOBALROOT\Device\Null`, raw`\\.\pipe\a`];
    expectAll(write, [...names.map((name) => `out\\${name}`), ...devices], 'EACCES');
    expect(() => confine({ read: [devices[0]] })).toThrow('a policy cannot grant');
  });

  test('a name can change its case', () => {
    write(raw`out\lower`);
    files.rename(raw`out\lower`, raw`out\LOWER`);
    expect(disk.list('/c/work/out')).toContain('LOWER');
  });

  test.runIf(hasMemory)('case does not matter in memory', () => {
    expect([write(raw`c:\temp\Kept`), read(raw`C:\TEMP\kept`), files.list(raw`C:\Temp`)]).toEqual([
      'done',
      'done',
      ['Kept'],
    ]);
    expect(disk.status('/c/Temp', false)).toBeUndefined();
  });
});
