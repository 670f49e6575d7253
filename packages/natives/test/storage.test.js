import { IDBFactory, IDBKeyRange, IDBObjectStore } from 'fake-indexeddb';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { BrowserHost } from '../src/hosts/browser/index.ts';
import { deleteStorage, openStorage } from '../src/hosts/browser/storage/index.ts';
import { attempt, FileType, typeOf } from '../src/hosts/index.ts';

const CREATE = { read: true, write: true, create: true };
const encode = (text) => new TextEncoder().encode(text);
const put = IDBObjectStore.prototype.put;

/** Stands in for the browser's locks and quota. */
let browser;

beforeEach(() => {
  browser = { held: new Set(), estimate: {}, isFull: false, written: [], warnings: '' };
  const request = async (name, { signal }, hold) => {
    if (browser.held.has(name)) await new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
    browser.held.add(name);
    await hold();
    browser.held.delete(name);
  };
  vi.stubGlobal('navigator', { locks: { request }, storage: { estimate: async () => browser.estimate } });
  vi.stubGlobal('indexedDB', new IDBFactory());
  vi.stubGlobal('IDBKeyRange', IDBKeyRange);
  IDBObjectStore.prototype.put = function (record) {
    if (browser.isFull) throw new DOMException('', 'QuotaExceededError');
    browser.written.push(this.name);
    return put.call(this, record);
  };
});
afterEach(() => vi.restoreAllMocks());

async function open(given = {}, name = 'test') {
  const host = new BrowserHost({ stderr: (bytes) => (browser.warnings += new TextDecoder().decode(bytes)) });
  onTestFinished(() => host.dispose().catch(() => {}));
  for (const [path, contents] of Object.entries(given)) host.files.put(path, contents);
  await openStorage(host, name);
  return host;
}

/** What the next page would find if this one were killed now. */
async function afterKill(given) {
  browser.held.clear();
  return open(given);
}

function using(host, path, use, options = CREATE) {
  const file = host.files.open(path, options);
  try {
    return use(file);
  } finally {
    file.close();
  }
}

const force = (host) => using(host, '.', (folder) => folder.force(true), { read: true });
const texts = ({ files }) =>
  Object.fromEntries([...files.readTree('.')].map(([path, bytes]) => [path, new TextDecoder().decode(bytes)]));

/** All that Java can tell of the files under a path. */
function describe({ files }, path, first = new Map()) {
  const status = files.status(path, false);
  const { mode, size, ino, atimeNs, mtimeNs, ctimeNs, birthtimeNs } = status;
  if (first.has(ino)) return first.get(ino);
  first.set(ino, path);
  const facts = [mode, size, atimeNs, mtimeNs, ctimeNs, birthtimeNs].join();
  if (typeOf(status) === FileType.Link) return [facts, files.readLink(path)];
  const attributes = using({ files }, path, (file) => file.extendedAttributes().list(), { read: true });
  if (typeOf(status) === FileType.Regular)
    return [facts, attributes, Buffer.from(files.readTree(path).get('')).toString('hex')];
  return [
    facts,
    attributes,
    ...files
      .list(path)
      .sort()
      .map((name) => [name, describe({ files }, `${path}/${name}`, first)]),
  ];
}

const path = fc.constantFrom('a', 'é', 'd', 'd/a', 'd/d', 'd/d/a', '/tmp/a', '/tmp/d', '/tmp/d/a');
const place = fc.constantFrom(0, 5, 16383, 16384, 16390, 70_000);
const STEPS = {
  write: [
    (host, to, at, byte) => using(host, to, (file) => file.write(Uint8Array.of(byte, byte), at)),
    path,
    place,
    fc.nat(2),
  ],
  truncate: [(host, to, size) => using(host, to, (file) => file.truncate(size)), path, place],
  attribute: [(host, to) => using(host, to, (file) => file.extendedAttributes().set('user.x', encode('y'))), path],
  folder: [({ files }, to) => files.makeDirectory(to, 0o750), path],
  rename: [({ files }, from, to) => files.rename(from, to), path, path],
  link: [({ files }, from, to) => files.link(from, to), path, path],
  symbolic: [({ files }, to) => files.symbolicLink('a', to), path],
  unlink: [({ files }, to) => files.unlink(to), path],
  remove: [({ files }, to) => files.removeDirectory(to), path],
  times: [({ files }, to) => files.setTimes(to, 1n, 2n, false), path],
  save: [force],
  begin: [(host) => void force(host).catch(() => {})],
  fail: [
    (host) => (
      (browser.isFull = true),
      force(host)
        .catch(() => {})
        .then(() => ((browser.isFull = false), force(host)))
    ),
  ],
};
const step = fc.oneof(...Object.entries(STEPS).map(([name, [, ...args]]) => fc.tuple(fc.constant(name), ...args)));

test('after any steps, in any runs, the store gives back the files as they were', async () => {
  const runs = fc.array(fc.array(step, { maxLength: 40, size: 'max' }), { minLength: 1, maxLength: 2 });
  const property = fc.asyncProperty(runs, async (all) => {
    let host = await open();
    for (const steps of all) {
      host.files.put('d/a', 'first');
      for (const [name, ...args] of steps) await attempt(() => STEPS[name][0](host, ...args));
      const before = describe(host, '/home/user');
      await host.dispose();
      host = await open();
      expect(describe(host, '/home/user')).toEqual(before);
      expect(host.files.list('/tmp')).toEqual([]);
      attempt(() => host.files.rename('d', '/tmp/old'));
    }
    await host.dispose();
    await deleteStorage('test');
  });
  await fc.assert(property, { seed: 1, numRuns: process.env.ALL_MODES ? 1000 : 40 });
});

test('what is forced survives a kill: by force, by O_SYNC and through a mapping', async () => {
  const host = await open();
  await using(host, 'forced', (file) => (file.write(encode('one')), file.force(false)));
  expect(texts(await afterKill())).toEqual({ forced: 'one' });

  const file = host.files.open('synced', { ...CREATE, sync: 'data' });
  expect([file.isSlow('write', 3), file.writesOnlyAside]).toEqual([true, true]);
  await file.transfer('write', encode('two'));
  expect(texts(await afterKill()).synced).toBe('two');

  const memory = new Uint8Array(65536);
  const mapping = file.map(memory, 0, 'write');
  memory.set(encode('TW'));
  await mapping.force();
  expect(texts(await afterKill()).synced).toBe('TWo');
});

test('what is only written is saved soon, also through a mapping', async () => {
  const host = await open();
  host.files.put('file', 'old');
  await expect.poll(async () => texts(await afterKill()), { timeout: 60_000 }).toEqual({ file: 'old' });
  const memory = new Uint8Array(65536);
  using(host, 'file', (file) => file.map(memory, 0, 'write'));
  memory.set(encode('new'));
  await expect.poll(async () => texts(await afterKill()), { timeout: 60_000 }).toEqual({ file: 'new' });
  memory.set(encode('end'));
  await host.dispose();
  expect(texts(await afterKill())).toEqual({ file: 'end' });
});

test('only what changes is written', async () => {
  const host = await open();
  host.files.put('folder/large', new Uint8Array(2 ** 20).fill(1));
  for (let index = 0; index < 1100; index++) host.files.put(`folder/${index}`, '');
  await force(host);
  browser.written = [];
  using(host, 'folder/large', (file) => file.write(encode('x'), 500_000));
  host.files.rename('folder', 'moved');
  host.files.put('/tmp/scratch', 'x');
  await host.dispose();
  expect(browser.written.sort()).toEqual(['blocks', 'inodes', 'inodes', 'inodes', 'names']);
  expect((await open()).files.list('moved')).toHaveLength(1101);
});

test('given files are stored only once they change', async () => {
  const first = await open({ 'app/code': '1', 'app/data': '1', gone: '1' });
  using(first, 'app/data', (file) => file.write(encode('mine')));
  first.files.unlink('gone');
  await first.dispose();
  const second = await open({ 'app/code': '2', 'app/data': '2', gone: '2' });
  expect(texts(second)).toEqual({ 'app/code': '2', 'app/data': 'mine', gone: '2' });
  expect(texts(await open({}, 'other'))).toEqual({});
});

test('a full quota fails forces and later writes, until there is room', async () => {
  const host = await open();
  browser.isFull = true;
  const file = host.files.open('large', CREATE);
  file.write(encode('data'));
  await expect.poll(() => browser.warnings, { timeout: 60_000 }).toMatch("the store test lacks Java's latest changes");
  await expect(file.force(true)).rejects.toMatchObject({ code: 'ENOSPC' });
  expect(() => file.write(encode('more'))).toThrow('No space left on device');
  await expect(file.transfer('write', encode('more'))).rejects.toMatchObject({ code: 'ENOSPC' });
  host.files.put('/tmp/scratch', 'has no quota');
  host.files.unlink('large');
  browser.isFull = false;
  await force(host);
  browser.isFull = true;
  host.files.put('last', 'words');
  await expect(host.dispose()).rejects.toThrow("the browser's storage is full");
  expect(texts(await open())).toEqual({});
});

test('a full store takes deletions, but none that would overtake a write', async () => {
  const host = await open();
  for (const name of ['first', 'backup', 'replaced', 'last']) host.files.put(name, 'old');
  await force(host);
  browser.isFull = true;
  host.files.unlink('first');
  host.files.put('new', 'never saved');
  host.files.unlink('backup');
  await expect(force(host)).rejects.toMatchObject({ code: 'ENOSPC' });
  host.files.rename('new', 'replaced');
  host.files.unlink('last');
  await expect(force(host)).rejects.toMatchObject({ code: 'ENOSPC' });
  expect(texts(await afterKill())).toEqual({ backup: 'old', replaced: 'old' });
});

test('a write that the browser has no room for fails at once', async () => {
  browser.estimate = { quota: 2 ** 20, usage: 0 };
  const file = (await open()).files.open('file', CREATE);
  expect(() => file.write(new Uint8Array(2 ** 20))).toThrow('No space left on device');
  expect(file.status().size).toBe(0n);
});

test('one VM at a time has a store', async () => {
  const host = await open();
  host.files.put('file', 'kept');
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  vi.spyOn(AbortSignal, 'timeout').mockImplementation(() => timeout(1));
  await expect(open()).rejects.toThrow('the store test is in use by another VM');
  await expect(deleteStorage('test')).rejects.toThrow('is in use');
  await host.dispose();
  await deleteStorage('test');
  expect(texts(await open())).toEqual({});
  await expect(deleteStorage('')).rejects.toThrow(TypeError);
  await expect(openStorage({}, 'test')).rejects.toThrow(TypeError);
});

/** Makes a store from the documented format alone. */
async function handMade(version, tables) {
  const request = globalThis.indexedDB.open('tazza-storage:test', version);
  const keys = { inodes: 'id', names: ['directory', 'name'], blocks: ['inode', 'index'] };
  request.onupgradeneeded = () => {
    for (const [table, keyPath] of Object.entries(keys)) {
      const store = request.result.createObjectStore(table, { keyPath });
      for (const record of tables[table] ?? []) store.put(record);
    }
  };
  await new Promise((resolve) => (request.onsuccess = resolve));
  request.result.close();
}

const inode = (id, type, more) => ({
  id,
  type,
  permissions: 0o755,
  accessed: 1n,
  modified: 2n,
  changed: 3n,
  created: 4n,
  ...more,
});

test('format 1 opens', async () => {
  await handMade(1, {
    inodes: [inode(1, 'directory'), inode(2, 'file', { size: 16387 }), inode(3, 'link', { target: 'file' })],
    names: [
      { directory: 1, name: 'file', inode: 2 },
      { directory: 1, name: 'link', inode: 3 },
    ],
    blocks: [{ inode: 2, index: 1, bytes: Uint8Array.of(7, 8) }],
  });
  const { files } = await open();
  expect([...files.readTree('/link').get('').subarray(16383)]).toEqual([0, 7, 8, 0]);
  expect(files.status('/file', false)).toMatchObject({ mode: 0o100755n, mtimeNs: 2n, birthtimeNs: 4n });
});

test.each([
  ['from a newer release', 2, {}],
  ['it has no inode 9', 1, { inodes: [inode(1, 'directory')], names: [{ directory: 1, name: 'x', inode: 9 }] }],
  ['has two names', 1, { inodes: [inode(1, 'directory')], names: [{ directory: 1, name: 'x', inode: 1 }] }],
])('a store is refused: %s', async (message, version, tables) => {
  await handMade(version, tables);
  await expect(open()).rejects.toThrow(message);
  await deleteStorage('test');
});
