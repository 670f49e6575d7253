// The guard of a policy's files, without a VM.
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MAP_ALIGNMENT, Quota, typeOf } from '@tazza/natives';
import { NodeHost } from '@tazza/natives/node';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ConfinedFiles } from '../src/node/policy/confined-files.ts';

const CREATE = { read: true, write: true, create: true };
const READ = { read: true };
const KiB = 1024;

function setUp({ hasMemory = false, disk = Infinity, memory = 2 ** 30, write = ['out'] } = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tazza-guard-')));
  const host = new NodeHost();
  onTestFinished(() => host.dispose().then(() => fs.rmSync(root, { recursive: true })));
  const at = (path) => `${root}/${path}`;
  for (const name of ['in', 'out', 'jdk', 'etc', 'private']) fs.mkdirSync(at(name));
  for (const name of ['in/a', 'etc/conf', 'private/secret']) fs.writeFileSync(at(name), name);
  fs.symlinkSync(at('etc/conf'), at('jdk/conf'));
  host.memoryQuota = new Quota(memory);
  const grants = { read: [at('in')], write: write.map(at), jdk: at('jdk'), sealed: [at('out/home/cache')] };
  return { at, host, files: new ConfinedFiles(host, { ...grants, hasMemory, diskQuota: new Quota(disk) }) };
}

function codeOf(action) {
  try {
    action();
    return 'done';
  } catch (error) {
    return error.code ?? error;
  }
}

function textOf(file) {
  const bytes = Buffer.alloc(64);
  return bytes.toString('utf8', 0, file.read(bytes, 0));
}

test('what is sealed is so in any case of letters, which macOS does not tell apart', () => {
  const { at, files } = setUp();
  fs.mkdirSync(at('out/HOME/Cache'), { recursive: true });
  const create = (path) => codeOf(() => files.open(at(path), { write: true, create: true }));
  expect(['out/HOME/Cache/code', 'out/HOME/other'].map(create)).toEqual(['EACCES', 'done']);
});

describe.each([false, true])('with files in memory: %s', (hasMemory) => {
  const refusal = hasMemory ? 'ENOENT' : 'EACCES';

  test('a file beside the grants is out of reach, and looks like one that is not there', () => {
    const { at, files } = setUp({ hasMemory });
    fs.symlinkSync('../private', at('out/link'));
    const fd = fs.openSync(at('private/secret'));
    onTestFinished(() => fs.closeSync(fd));
    const names = ['private/secret', 'private/absent', 'private/secret/x', 'out/../private/secret', 'out/link/secret'];
    const paths = [...names.map(at), `/proc/self/fd/${fd}`, `/dev/fd/${fd}`, `/proc/self/root${at(names[0])}`];
    expect(paths.map((path) => codeOf(() => files.open(path, READ)))).toEqual(paths.map(() => refusal));
    const through = (name) => codeOf(() => files.open(at(`${name}/../in/a`), READ));
    expect(through('private')).toBe(through('absent'));
    expect(codeOf(() => files.open(at('out/..\0/x'), CREATE))).toBe('EINVAL');
    expect(textOf(files.open(files.realPath(at('jdk/conf')), READ))).toBe('etc/conf');
  });

  test('an open folder is followed when it moves, and leads nowhere once it is removed', () => {
    const { at, files } = setUp({ hasMemory });
    for (const base of hasMemory ? [at('out'), '/tmp'] : [at('out')]) {
      files.makeDirectory(`${base}/a`, 0o755);
      const folder = files.open(`${base}/a`, READ);
      files.rename(`${base}/a`, `${base}/b`);
      files.open(`${folder.path}/file`, CREATE).close();
      expect([files.list(folder.path), files.list(`${base}/b`)]).toEqual([['file'], ['file']]);
      files.unlink(`${folder.path}/file`);
      files.removeDirectory(`${base}/b`);
      files.makeDirectory(`${base}/b (deleted)`, 0o755);
      expect(codeOf(() => files.list(`${folder.path}/..`))).toBe('ENOENT');
    }
  });

  test('no link that Java makes or moves leads out of what it may write', () => {
    const { at, files } = setUp({ hasMemory });
    const link = (target, name) => codeOf(() => files.symbolicLink(target, at(name)));
    for (const name of ['out/a', 'out/a/b']) files.makeDirectory(at(name), 0o755);
    const outward = [at('private'), at('in/a'), '../private', '..', 'a/../../private', 'later/..', '../out/a'];
    expect(outward.map((target) => link(target, 'out/link'))).toEqual(outward.map(() => 'EACCES'));
    expect([link(at('out/a'), 'out/absolute'), link('../../c', 'out/a/b/up')]).toEqual(['done', 'done']);
    const moves = [
      () => files.rename(at('out/a/b/up'), at('out/up')),
      () => files.link(at('out/a/b/up'), at('out/up')),
      () => files.rename(at('out/a/b'), at('out/b')),
      () => files.link(at('in/a'), at('out/hard')),
    ];
    expect(moves.map(codeOf)).toEqual(moves.map(() => 'EACCES'));
    files.rename(at('out/a'), at('out/d'));
    fs.rmSync(at('out'), { recursive: true });
    expect([link(at('private'), 'out'), link(at('out/x'), 'out')]).toEqual(['EACCES', 'EACCES']);
    files.makeDirectory(at('out'), 0o755);
  });

  test('modes, owners and attributes give nothing away', () => {
    const { at, files } = setUp({ hasMemory });
    const file = files.open(at('out/a'), { ...CREATE, mode: 0o6755 });
    fs.writeFileSync(at('out/setuid'), '');
    fs.chmodSync(at('out/setuid'), 0o4755);
    const changes = [
      () => files.setMode(at('out/a'), 0o4755),
      () => file.setMode(0o2755),
      () => files.setOwner(at('out/a'), 4242, -1, true),
      () => file.setOwner(-1, 4242),
      () => file.extendedAttributes().set('security.capability', new Uint8Array(20)),
      () => files.open(at('out/setuid'), CREATE),
    ];
    expect(changes.map(codeOf)).toEqual(changes.map(() => 'EPERM'));
    expect(fs.statSync(at('out/a')).mode & 0o7000).toBe(0);
    const input = files.open(at('in/a'), READ);
    const others = [
      () => input.setMode(0o777),
      () => input.setTimes(0n, 0n),
      () => input.extendedAttributes().set('user.a', new Uint8Array(1)),
      () => files.makeNode(at('out/pipe'), 0o10644, 0n),
    ];
    expect(others.map(codeOf)).toEqual(others.map(() => 'EACCES'));
  });

  test('the cache cannot be written or replaced, even inside a grant', () => {
    const { at, files } = setUp({ hasMemory });
    fs.mkdirSync(at('out/home/cache'), { recursive: true });
    files.open(at('out/home/other'), CREATE);
    const changes = [() => files.open(at('out/home/cache/a'), CREATE), () => files.rename(at('out/home'), at('out/b'))];
    expect(changes.map(codeOf)).toEqual(['EACCES', 'EACCES']);
  });
});

test.runIf(process.platform === 'linux')('a link that appears between the check and the call is not followed', () => {
  const { at, host, files } = setUp();
  fs.mkdirSync(at('out/folder'));
  const { status } = host.files;
  host.files.status = (path, follows) => {
    const result = status.call(host.files, path, follows);
    if (path !== at('out/folder/secret')) return result;
    fs.rmdirSync(at('out/folder'));
    fs.symlinkSync(at('private'), at('out/folder'));
    return result;
  };
  expect(codeOf(() => files.open(at('out/folder/secret'), { ...CREATE, truncate: true }))).not.toBe('done');
  expect(fs.readFileSync(at('private/secret'), 'utf8')).toBe('private/secret');
});

test('the grants are mounted among the files in memory', () => {
  const { at, files } = setUp({ hasMemory: true, write: ['out', 'later'] });
  files.symbolicLink('in', at('link'));
  expect(textOf(files.open(at('link/../out/../link/a'), READ))).toBe('in/a');
  expect(files.list(at('')).sort()).toEqual(['in', 'jdk', 'link', 'out']);
  const changes = [() => files.rename(at(''), '/tmp/moved'), () => files.rename(at('link'), at('out/link'))];
  expect(changes.map(codeOf)).toEqual(['EBUSY', 'EXDEV']);
});

describe.each([
  ['on the disk', 'out', 'EDQUOT', { disk: 1024 * KiB }],
  ['in memory', '.', 'ENOSPC', { memory: 1024 * KiB, hasMemory: true }],
])('the limit %s', (_, folder, full, limits) => {
  const most = new Uint8Array(600 * KiB);

  test('counts what is held, and not what was overwritten or deleted', () => {
    const { at, files } = setUp(limits);
    const [a, b] = [at(`${folder}/a`), at(`${folder}/b`)];
    const write = (path, options) => {
      const file = files.open(path, { ...CREATE, ...options });
      const code = codeOf(() => file.write(most));
      file.close();
      return code;
    };
    expect([write(a), write(a), write(a, { truncate: true })]).toEqual(['done', 'done', 'done']);
    expect([write(a, { append: true }), write(b)]).toEqual([full, full]);
    const open = files.open(a, READ);
    files.unlink(a);
    expect(write(b)).toBe(full);
    open.close();
    expect(write(b)).toBe('done');
    files.open(a, CREATE).close();
    files.rename(a, b);
    expect(write(a)).toBe('done');
  });

  test('counts empty files', () => {
    const { at, files } = setUp(limits);
    const codes = Array.from({ length: 600 }, (_, i) => codeOf(() => files.makeDirectory(at(`${folder}/${i}`), 0o755)));
    expect([codes[200], codes.at(-1)]).toEqual(['done', full]);
  });
});

test('a hole and a write on another thread count on the disk', () => {
  const { at, files } = setUp({ disk: 1024 * KiB });
  const file = files.open(at('out/a'), CREATE);
  const growths = [() => file.truncate(2 ** 30), () => file.transfer('write', Uint8Array.of(1), 2 ** 30)];
  expect(growths.map(codeOf)).toEqual(['EDQUOT', 'EDQUOT']);
});

test('two mappings of a file in memory keep the changes of both', () => {
  const file = setUp({ hasMemory: true }).files.open('/tmp/a', CREATE);
  file.write(Buffer.from('abcd'));
  const memories = [0, 1].map(() => new Uint8Array(MAP_ALIGNMENT));
  const mappings = memories.map((memory) => file.map(memory, 0, 'write'));
  [memories[0][0], memories[1][2]] = Buffer.from('AC');
  for (const mapping of mappings) mapping.unmap();
  expect(textOf(file)).toBe('AbCd');
});

describe('every operation', () => {
  const name = fc.constantFrom('a', 'b', 'é');
  const names = (maxLength) => fc.array(name, { minLength: 1, maxLength }).map((all) => all.join('/'));
  const path = fc.oneof(
    { weight: 6, arbitrary: name },
    { weight: 4, arbitrary: names(3) },
    names(2).map((start) => `${start}/.`),
    fc.tuple(name, name).map((pair) => pair.join('/../')),
    { weight: 1, arbitrary: fc.constant('é'.repeat(128)) },
  );
  const place = fc.constantFrom(0, 1, 7, 65535, 65536, 70000);
  const handle = fc.nat(2);
  const mode = fc.constantFrom(0o700, 0o755, 0o744, 0o1777);
  const flags = fc.record({ create: fc.boolean(), exclusive: fc.boolean(), noFollow: fc.boolean() });
  const access = fc.constantFrom(READ, CREATE, { write: true, truncate: true }, { write: true, append: true });
  const call = (method, ...args) => fc.tuple(fc.constant(method), ...args);
  const step = fc.oneof(
    ...['removeDirectory', 'unlink', 'list', 'realPath', 'readLink'].map((method) => call(method, path)),
    ...['rename', 'rename', 'link'].map((method) => call(method, path, path)),
    call('symbolicLink', path, names(2)),
    ...['makeDirectory', 'makeDirectory', 'setMode'].map((method) => call(method, path, mode)),
    call('access', path, fc.nat(7)),
    ...['status', 'setTimes'].map((method) => call(method, path, fc.boolean())),
    { weight: 4, arbitrary: call('open', path, handle, access, flags) },
    ...['read', 'write', 'write', 'truncate', 'seek'].map((method) => call(method, handle, place, fc.boolean())),
    call('describe', handle),
  );
  const describeStatus = (status) =>
    status && [status.mode, typeOf(status) === 0o40000 || [status.size, status.nlink], status.mtimeNs === 0n];

  function performOnFile(file, method, place, isPositioned) {
    const position = isPositioned && !file.isAppending ? place : undefined;
    if (method === 'describe')
      return [describeStatus(file.status()), file.type === 0o40000 || file.isAppending || file.position()];
    if (method === 'write') return file.write(Buffer.from('xyz'), position);
    if (method !== 'read') return file[method](place);
    const bytes = new Uint8Array(9).fill(1);
    return [file.read(bytes, position), [...bytes]];
  }

  /** What one step gives or throws, in terms that do not depend on the folder. */
  function perform({ files, folder, open }, [method, first, ...rest]) {
    const at = `${folder}/${first}`;
    try {
      if (typeof first === 'number') return open[first] && performOnFile(open[first], method, ...rest);
      if (method === 'symbolicLink') return files.symbolicLink(rest[0], at);
      if (method === 'rename' || method === 'link') return files[method](at, `${folder}/${rest[0]}`);
      if (method === 'list') return files.list(at).sort();
      if (method === 'realPath') return files.realPath(at).slice(folder.length);
      if (method === 'status') return describeStatus(files.status(at, rest[0]));
      if (method === 'setTimes') return files.setTimes(at, 0n, 0n, rest[0]);
      if (method !== 'open') return files[method](at, ...rest);
      const [slot, access, { create, exclusive, noFollow }] = rest;
      const file = files.open(at, { ...access, create, exclusive: create && exclusive, noFollow, mode: 0o644 });
      open[slot]?.close();
      open[slot] = file;
    } catch (error) {
      // Where two things are wrong with a rename or a link, POSIX allows either error.
      return error.code && (method === 'rename' || method === 'link') ? 'fails' : (error.code ?? error);
    }
  }

  test('gives the same in a grant and in memory as it does unguarded', () => {
    const umask = process.umask(0o022);
    onTestFinished(() => void process.umask(umask));
    const { at, host, files } = setUp({ hasMemory: true });
    let round = 0;
    const property = fc.property(fc.array(step, { minLength: 30, maxLength: 60 }), (steps) => {
      round++;
      const [plain, ...guarded] = [
        { files: host.files, folder: at(`private/${round}`), open: [] },
        { files, folder: at(`out/${round}`), open: [] },
        { files, folder: `/tmp/${round}`, open: [] },
      ];
      for (const side of [plain, ...guarded]) side.files.makeDirectory(side.folder, 0o755);
      for (const each of steps) {
        const expected = perform(plain, each);
        expect(
          guarded.map((side) => perform(side, each)),
          JSON.stringify(each),
        ).toEqual([expected, expected]);
      }
      for (const { open } of [plain, ...guarded]) for (const file of open) file?.close();
    });
    fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 60) });
  });
});
