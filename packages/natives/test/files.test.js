import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MAP_ALIGNMENT, WOULD_BLOCK } from '../src/hosts/index.ts';
import { Libc } from '../src/hosts/node/libc.ts';
import { EVENTUALLY, fill, openPaths, readAll, setUp, when } from './support.js';

const CREATE = { read: true, write: true, create: true };

test('a file keeps its position apart from positional reads and writes', () => {
  const { host, folder } = setUp();
  const file = host.files.open(join(folder, 'a'), CREATE);
  file.write(Buffer.from('hello'));
  file.write(Buffer.from('J'), 0);
  file.write(Buffer.from('!'));
  file.seek(1);
  const bytes = Buffer.alloc(3);
  expect([file.read(bytes), bytes.toString(), file.position(), file.available()]).toEqual([3, 'ell', 4, 2]);
  expect(fs.readFileSync(join(folder, 'a'), 'utf8')).toBe('Jello!');
});

test('a write in the background keeps its place, and its descriptor until it ends', async () => {
  const { host, folder } = setUp();
  const file = host.files.open(join(folder, 'a'), CREATE);
  file.seek(1);
  const written = file.transfer('write', Buffer.from('first'));
  file.write(Buffer.from('second'));
  file.close();
  expect([await written, fs.readFileSync(join(folder, 'a'), 'utf8')]).toEqual([5, '\0firstsecond']);
  expect(openPaths()).not.toContain(join(folder, 'a'));
});

test('a status tells a file in the way from a missing one', () => {
  const { host, folder } = setUp();
  fs.writeFileSync(join(folder, 'a'), 'abc');
  const status = (target) => {
    const link = join(folder, `to ${target.replace('/', ' ')}`);
    fs.symlinkSync(target, link);
    return host.files.status(link, true);
  };
  expect([status('a').size, status('b')]).toEqual([3n, undefined]);
  expect(() => status('a/b')).toThrow('ENOTDIR');
  expect(() => host.files.status(join(folder, 'a/b'), true)).toThrow('ENOTDIR');
});

test('times are set to the nanosecond, and before 1970', () => {
  const { host, folder } = setUp();
  host.files.setTimes(folder, 1_234_567_890_123_456_789n, -5_000_000_000n, true);
  expect(host.files.status(folder, true)).toMatchObject({
    atimeNs: 1_234_567_890_123_456_789n,
    mtimeNs: -5_000_000_000n,
  });
});

test('a mapping and its file show the same bytes, until it is unmapped', () => {
  const { host, folder } = setUp();
  const path = join(folder, 'a');
  fs.writeFileSync(path, 'abc');
  const memory = new Uint8Array(new WebAssembly.Memory({ initial: 2 }).buffer, MAP_ALIGNMENT);
  const mapping = host.files.open(path, CREATE).map(memory, 0, 'write');
  memory[0] = 0x41;
  fs.appendFileSync(path, 'd');
  expect([fs.readFileSync(path, 'utf8'), Buffer.from(memory.slice(0, 4)).toString()]).toEqual(['Abcd', 'Abcd']);
  mapping.unmap();
  memory.fill(0x42);
  expect(fs.readFileSync(path, 'utf8')).toBe('Abcd');
});

test('a lock holds against other processes until it is released', () => {
  const { host, folder } = setUp();
  const file = host.files.open(join(folder, 'a'), CREATE);
  // Not /proc/locks, which skips lines while other processes take and release theirs.
  const locks = () => fs.readFileSync(`/proc/self/fdinfo/${file.fd}`, 'utf8');
  const ours = new RegExp(`OFDLCK +ADVISORY +WRITE +-1 \\S+:${file.status().ino} 10 29`);
  expect(file.tryLock('exclusive', 10n, 20n)).toBe(true);
  expect(locks()).toMatch(ours);
  file.tryLock('none', 10n, 20n);
  expect(locks()).not.toMatch(ours);
});

test('two hosts of one process keep each other out, and closing a file ends its own locks alone', () => {
  const [{ host, folder }, { host: other }] = [setUp(), setUp()];
  const open = ({ files }) => files.open(join(folder, 'a'), CREATE);
  const [first, second] = [open(host), open(other)];
  expect([first.tryLock('exclusive', 0n, 10n), second.tryLock('shared', 5n, 0n)]).toEqual([true, false]);
  expect(second.tryLock('exclusive', 10n, 0n)).toBe(true);
  second.close();
  expect(open(other).tryLock('shared', 0n, 1n)).toBe(false);
  first.close();
  expect(open(other).tryLock('exclusive', 0n, 0n)).toBe(true);
});

test('a named pipe waits for its writer, says when it is full, and loses nothing', async () => {
  const { host, folder } = setUp();
  const path = join(folder, 'pipe');
  execFileSync('mkfifo', [path]);
  const reader = host.files.open(path, { read: true });
  expect(reader.read(new Uint8Array(1))).toBe(WOULD_BLOCK);
  const writer = host.files.open(path, { write: true });
  const written = fill(writer);
  writer.close();
  expect((await readAll(reader)).length).toBe(written);
});

test.each(['inotify', 'Node alone'])('a watch through %s gives the kinds of change in their order', async (way) => {
  if (way !== 'inotify') vi.spyOn(Libc.prototype, 'isAvailable').mockReturnValue(false);
  onTestFinished(() => vi.restoreAllMocks());
  const { host, folder } = setUp();
  const { files } = host;
  const at = (name) => `${folder}/\udce9/${name}`;
  files.makeDirectory(at(''), 0o777);
  const changes = [];
  files.watch(at(''), (change, name) => changes.push(`${change} ${name}`));
  const expectChanges = async (...expected) => {
    await expect.poll(() => changes, EVENTUALLY).toEqual(expected);
    changes.length = 0;
  };
  files.makeDirectory(at('é'), 0o777);
  files.removeDirectory(at('é'));
  files.open(at('\udcff'), CREATE).close();
  await expectChanges('created é', 'deleted é', 'created \udcff');
  files.unlink(at('\udcff'));
  files.open(at('\udcff'), CREATE).close();
  await expectChanges('deleted \udcff', 'created \udcff');
  files.open(at('new'), CREATE).write(Buffer.from('text'));
  files.rename(at('new'), at('\udcff'));
  await expectChanges('created new', 'modified new', 'deleted new', 'created \udcff');
  files.rename(at('\udcff'), join(folder, 'elsewhere'));
  files.removeDirectory(at(''));
  await expectChanges('deleted \udcff', 'gone ');
});

test('a watch says when the system has lost changes', async () => {
  const { host, folder } = setUp();
  const files = ['a', 'b'].map((name) => host.files.open(join(folder, name), CREATE));
  const changes = new Set();
  host.files.watch(folder, (change) => changes.add(change));
  const most = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events'));
  for (let i = 0; i <= most; i++) files[i % 2].write(Uint8Array.of(0), 0);
  await expect.poll(() => [...changes], EVENTUALLY).toEqual(['modified', 'overflow']);
});

test("a watch takes one of the system's queues, and that ends with its worker", () => {
  const script = fileURLToPath(new URL('in-worker.js', import.meta.url));
  const output = execFileSync(process.execPath, ['--conditions=@tazza/source', script, setUp().folder]);
  expect(JSON.parse(output)).toEqual([1, 0]);
});

test("the embedder's streams stand in for the standard ones", async () => {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const { host } = setUp({ stdin, stdout });
  stdin.end('typed');
  expect(String(await readAll(host.openStandardStream(0)))).toBe('typed');
  const output = host.openStandardStream(1);
  fill(output);
  stdout.resume();
  expect(await when(output, () => (output.poll() ? output.write(Buffer.from('more')) : undefined))).toBe(4);
});

test('dispose closes what was left open', async () => {
  const { host, folder } = setUp();
  host.files.open(join(folder, 'a'), CREATE);
  expect(openPaths()).toContain(join(folder, 'a'));
  await host.dispose();
  expect(openPaths()).not.toContain(join(folder, 'a'));
});
