import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { BrowserHost, InputPipe } from '../src/hosts/browser/index.ts';
import { MAP_ALIGNMENT, typeOf, WOULD_BLOCK } from '../src/hosts/index.ts';
import { setUp } from './support.js';

function newHost(options) {
  const host = new BrowserHost(options);
  onTestFinished(() => host.dispose());
  return host;
}

const CREATE = { read: true, write: true, create: true };
const name = fc.constantFrom('a', 'b', 'é');
const path = fc.array(name, { minLength: 1, maxLength: 2 }).map((names) => names.join('/'));
const small = fc.nat(12);
const access = fc.constantFrom(
  { read: true },
  { write: true },
  { write: true, append: true },
  { read: true, write: true },
);
const flags = fc.record({ create: fc.boolean(), exclusive: fc.boolean(), noFollow: fc.boolean() });
const call = (method, ...args) => fc.tuple(fc.constant(method), ...args);
const step = fc.oneof(
  ...['makeDirectory', 'removeDirectory', 'unlink', 'list', 'realPath', 'readLink'].map((method) => call(method, path)),
  ...['rename', 'link', 'symbolicLink'].map((method) => call(method, path, path)),
  call('status', path, fc.boolean()),
  { weight: 4, arbitrary: call('open', path, access, flags, small, small) },
);

/** What one step gives or throws, in terms that do not depend on the folder. */
function perform(files, folder, [method, first, ...rest]) {
  const at = `${folder}/${first}`;
  try {
    if (method === 'symbolicLink') return files.symbolicLink(rest[0], at);
    if (method === 'rename' || method === 'link') return files[method](at, `${folder}/${rest[0]}`);
    if (method === 'list') return files.list(at).sort();
    if (method === 'realPath') return files.realPath(at).slice(folder.length);
    if (method === 'status') {
      const status = files.status(at, rest[0]);
      return status && [typeOf(status), typeOf(status) === 0o40000 || [status.size, status.nlink]];
    }
    if (method !== 'open') return files[method](at, 0o755);
    const [mode, { create, exclusive, noFollow }, position, size] = rest;
    const file = files.open(at, { ...mode, create, exclusive: create && exclusive, noFollow, mode: 0o644 });
    try {
      if (mode.write) file.truncate(size);
      if (mode.write) file.write(Buffer.from('xyz'), mode.append ? undefined : position);
      const bytes = new Uint8Array(20);
      return mode.read && [file.read(bytes), [...bytes]];
    } finally {
      file.close();
    }
  } catch (error) {
    // Where two things are wrong with a rename or a link, POSIX allows either error.
    return method === 'rename' || method === 'link' ? error.code !== undefined : error.code;
  }
}

test('files in memory behave as those of Linux do', () => {
  const { host, folder } = setUp();
  const memory = newHost().files;
  let round = 0;
  const property = fc.property(fc.array(step, { minLength: 15, maxLength: 40 }), (steps) => {
    const own = `${folder}/${round++}`;
    host.files.makeDirectory(own, 0o755);
    memory.makeDirectories(own);
    for (const each of steps)
      expect(perform(memory, own, each), JSON.stringify(each)).toEqual(perform(host.files, own, each));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a shared mapping and its file show the same bytes', () => {
  const { files } = newHost();
  files.put('a', 'abc');
  const file = files.open('a', CREATE);
  const memory = new Uint8Array(MAP_ALIGNMENT);
  const mapping = file.map(memory, 0, 'write');
  memory[0] = 0x41;
  file.write(Buffer.from('d'), 3);
  const text = () => Buffer.from(files.readTree('.').get('a')).toString();
  expect([text(), Buffer.from(memory.slice(0, 5)).toString()]).toEqual(['Abcd', 'Abcd\0']);
  mapping.unmap();
  memory.fill(0);
  expect(text()).toBe('Abcd');
});

test('permissions hold, a file from a source is read-only, and a file has a limit', () => {
  const { files } = newHost();
  files.put('/lib/far', {
    size: 5,
    read: (position, length) => Buffer.from('hello').subarray(position, position + length),
  });
  const bytes = Buffer.alloc(9);
  expect(bytes.toString('utf8', 0, files.open('/lib/far', { read: true }).read(bytes, 1))).toBe('ello');
  expect(() => files.open('/lib/far', CREATE)).toThrow('Permission denied');
  files.setMode('/lib', 0o555);
  expect(() => files.unlink('/lib/far')).toThrow('Permission denied');
  expect(() => files.open('big', CREATE).write(bytes, 2 ** 30)).toThrow('File too large');
});

test('a watcher hears of changes to a directory', () => {
  const { files } = newHost();
  files.makeDirectories('d');
  const heard = [];
  files.watch('d', (...event) => heard.push(event.join(' ')));
  files.open('d/a', CREATE).write(Uint8Array.of(1));
  files.unlink('d/a');
  files.removeDirectory('d');
  expect(heard).toEqual(['created a', 'modified a', 'deleted a', 'gone ']);
});

test('input waits until some is pushed, and ends after what was pushed', () => {
  const pipe = new InputPipe();
  const bytes = new Uint8Array(8);
  let wakes = 0;
  pipe.watch(() => wakes++);
  expect(pipe.read(bytes)).toBe(WOULD_BLOCK);
  pipe.push('é\n');
  pipe.end();
  expect([wakes, pipe.read(bytes), pipe.read(bytes)]).toEqual([2, 3, 0]);
});
