// The Node host where it cannot call the C library.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import { polledStream } from '../src/hosts/node/polled-stream.ts';
import { findProcess } from '../src/hosts/node/process-table.ts';
import { StreamInput } from '../src/hosts/node/stream-input.ts';
import { EVENTUALLY, readAll, setUp } from './support.js';

function bare(options) {
  const { host, folder } = setUp(options);
  host.resources.libc.koffi = null;
  const path = join(folder, 'file');
  return { host, folder, path, open: (at = path) => host.files.open(at, { read: true, write: true, create: true }) };
}

describe('locks', () => {
  const folder = `/tmp/tazza-locks-${process.geteuid()}`;
  const claimsOn = ({ identity }) => fs.readdirSync(folder).filter((name) => name.startsWith(`${identity}_`));

  test('keep out another VM, by range and by kind, until they are released', () => {
    const { path, open } = bare();
    const [first, second] = [open(), bare().open(path)];
    expect([first.tryLock('exclusive', 0n, 10n), first.tryLock('shared', 20n, 0n)]).toEqual([true, true]);
    expect(second.tryLock('shared', 9n, 1n)).toBe(false);
    expect(second.tryLock('exclusive', 10n, 10n)).toBe(true);
    expect(second.tryLock('exclusive', 2n ** 62n, 1n)).toBe(false);
    expect(second.tryLock('shared', 30n, 1n)).toBe(true);
    first.tryLock('none', 0n, 10n);
    expect(second.tryLock('exclusive', 0n, 10n)).toBe(true);
    expect(second.tryLock('exclusive', 40n, 1n)).toBe(false);
    first.close();
    expect(second.tryLock('exclusive', 40n, 1n)).toBe(true);
    second.close();
    expect(claimsOn(first)).toEqual([]);
  });

  test.each([
    ['has ended', () => spawnSync('true').pid],
    ['had the id of this one', () => process.pid],
    ['had the id of another', () => process.ppid],
  ])('of a process that %s are void', (_, pid) => {
    const file = bare().open();
    file.tryLock('exclusive', 100n, 1n);
    fs.writeFileSync(join(folder, `${file.identity}_exclusive_0_10_${pid()}_left`), '1');
    expect(file.tryLock('exclusive', 0n, 1n)).toBe(true);
    expect(claimsOn(file)).toHaveLength(2);
  });
});

describe('mappings', () => {
  function mapped(mode, file, position = 0) {
    const memory = Buffer.alloc(8, '?');
    return Object.assign(file.map(memory, position, mode), { memory });
  }

  test("agree with the VM's own reads, writes and other mappings", () => {
    const { path, open } = bare();
    fs.writeFileSync(path, 'abcdef');
    const [writer, reader, own] = ['write', 'read', 'private'].map((mode) => mapped(mode, open()));
    expect(String(reader.memory)).toBe('abcdef\0\0');
    writer.memory.write('X', 1);
    own.memory.write('Y', 2);
    const [other, read] = [open(), Buffer.alloc(6)];
    other.write(Buffer.from('Z'), 4);
    other.read(read, 0);
    expect([read, writer.memory, reader.memory].map((bytes) => bytes.toString('latin1', 0, 6))).toEqual(
      Array(3).fill('aXcdZf'),
    );
    other.truncate(2);
    expect(String(reader.memory)).toBe('aX\0\0\0\0\0\0');
  });

  test('outlive their descriptor, and write back only what was stored, within the file', async () => {
    const { host, path, open } = bare();
    fs.writeFileSync(path, 'abcdef');
    const file = open();
    const mapping = mapped('write', file);
    file.close();
    mapping.memory.write('X', 0);
    mapping.memory.write('YZ', 5);
    fs.writeFileSync(path, 'ab--ef');
    mapping.force();
    expect(fs.readFileSync(path, 'latin1')).toBe('Xb--eY');
    mapping.memory.write('W', 1);
    await host.dispose();
    expect(fs.readFileSync(path, 'latin1')).toBe('XW--eY');
  });
});

test.each([1_700_000_000_123_000_000n, 1_700_000_000_999_999_000n, -1_500_000_000n])('the file time %i', (time) => {
  const { host, path, open } = bare();
  open();
  host.files.setTimes(path, time, time, true);
  expect(host.files.status(path, true).mtimeNs / 1000n).toBe(time / 1000n);
});

describe('children', () => {
  const shell = (script, streams) => ({ program: 'sh', args: ['-c', script], environment: process.env, streams });

  test('have pipes, which carry both outputs in order', async () => {
    const command = shell('cat; echo b >&2; echo c; exit 3', ['pipe', 'pipe', 'output']);
    const { pipes, exited } = await bare().host.processes().spawn(command);
    pipes[0].write(Buffer.from('a\n'));
    pipes[0].close();
    expect([await exited, pipes[1].available()]).toEqual([3, 6]);
    expect(String(await readAll(pipes[1]))).toBe('a\nb\nc\n');
  });

  test('make a pipeline', async () => {
    const processes = bare().host.processes();
    const first = await processes.spawn(shell('seq 50000', ['null', 'pipe', 'null']));
    const second = await processes.spawn(shell('tail -n 1', [first.pipes[1], 'pipe', 'null']));
    first.pipes[1].close();
    expect(String(await readAll(second.pipes[1]))).toBe('50000\n');
  });

  test('that cannot start say why, as does a signal that the system lacks', async () => {
    const { host, folder } = bare();
    const command = { ...shell('', ['pipe', 'pipe', 'output']), directory: join(folder, 'none') };
    await expect(host.processes().spawn(command)).rejects.toMatchObject({ code: 'ENOENT' });
    expect(() => host.processes().kill(process.pid, 'SIGNONE')).toThrow('Invalid argument');
  });

  test('are found by ps', async () => {
    const processes = bare().host.processes();
    const { pid, pipes } = await processes.spawn(shell('read a', ['pipe', 'null', 'null']));
    expect(findProcess(pid)).toMatchObject({ parent: process.pid, user: process.geteuid() });
    pipes[0].close();
  });
});

test('all that a stream holds can be gathered, even if it never ends', async () => {
  const stream = new Readable({ read() {} });
  const input = new StreamInput(stream, undefined, () => {});
  for (let i = 0; i < 3; i++) stream.push(Buffer.alloc(100_000));
  await input.gather();
  expect(input.available()).toBe(300_000);
});

test('a pipe can be read by polling', async () => {
  const { path } = bare();
  spawnSync('mkfifo', [path]);
  const stream = polledStream(fs.openSync(path, fs.constants.O_RDWR | fs.constants.O_NONBLOCK));
  onTestFinished(() => stream.destroy());
  expect(stream.read()).toBeNull();
  fs.writeFileSync(path, 'late');
  await expect.poll(() => String(stream.read()), EVENTUALLY).toBe('late');
});

test("a terminal of macOS's may name only an encoding", () => {
  const { host } = setUp({ environment: { LC_CTYPE: 'UTF-8', LANG: 'de_CH' } });
  expect(host.platform()).toMatchObject({ formatLocale: { language: 'de', country: 'CH' }, encoding: 'UTF-8' });
});
