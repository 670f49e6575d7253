import type { Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nonNull, nothingToDo } from '../../support/common.ts';
import { attempt, codeOf } from '../../hosts/errors.ts';
import { type FileStatus, type FileSystem, FileType, Host, typeOf } from '../../hosts/index.ts';
import { newArrayFrom } from '../../support/arrays.ts';
import { asIoException, translatedAll, withRenamed } from '../../posix/failures.ts';
import { onFile, onPath } from '../../posix/slow-calls.ts';

const Attribute = { Exists: 1, Regular: 2, Directory: 4 } as const;
const NANOS_PER_MILLI = 1_000_000n;
const LONE_SURROGATE = /\p{Surrogate}/gu;
const LONGEST_NAME = 255;

export function filesOf(vm: Runtime): FileSystem {
  return vm.provided(Host).files;
}

/** `java.io` can neither name nor show a file whose name is not UTF-8. */
export function readPath(vm: Runtime, string: number): string {
  return vm.strings.read(string).replace(LONE_SURROGATE, '?');
}

function shown(name: string): string {
  return name.replace(LONE_SURROGATE, '\ufffd');
}

function pathOf(vm: Runtime, file: number): string {
  return readPath(vm, vm.objects.get(nonNull(file), 'path'));
}

function statusOf(vm: Runtime, file: number): Task<FileStatus | undefined> {
  return onPath(vm, 'status', pathOf(vm, file), true);
}

/** Resolves the links in the longest prefix that exists, and then `.` and `..` in the rest. */
function* canonicalize(vm: Runtime, _: number, path: number): Task<number> {
  const names = readPath(vm, path).split('/');
  let kept = names.length;
  let prefix = '';
  for (; kept > 1 && prefix === ''; kept--) {
    try {
      prefix = yield* onPath(vm, 'realPath', names.slice(0, kept).join('/'));
    } catch (error) {
      if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes(codeOf(error))) throw error;
    }
  }
  const result = prefix.split('/').filter(Boolean);
  for (const name of names.slice(prefix === '' ? 0 : kept + 1)) {
    if (name === '..') result.pop();
    else if (name !== '.' && name !== '') result.push(name);
  }
  return vm.strings.create(shown(`/${result.join('/')}`));
}

function* createFileExclusively(vm: Runtime, _: number, name: number): Task<boolean> {
  const path = readPath(vm, name);
  try {
    if (path === '/') return false;
    const file = yield* onPath(vm, 'open', path, { read: true, write: true, create: true, exclusive: true });
    yield* onFile(vm, file, 'close');
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

function* getBooleanAttributes(vm: Runtime, _: number, file: number): Task<number> {
  const status = yield* statusOf(vm, file);
  if (!status) return 0;
  const type = typeOf(status);
  return (
    Attribute.Exists |
    (type === FileType.Regular ? Attribute.Regular : type === FileType.Directory ? Attribute.Directory : 0)
  );
}

function* remove(vm: Runtime, _: number, file: number): Task<boolean> {
  const path = pathOf(vm, file);
  const status = yield* onPath(vm, 'status', path, false);
  if (status) yield* onPath(vm, typeOf(status) === FileType.Directory ? 'removeDirectory' : 'unlink', path);
  return status !== undefined;
}

function* changeMode(vm: Runtime, file: number, bits: number, enable: boolean): Task<boolean> {
  const path = pathOf(vm, file);
  const status = yield* onPath(vm, 'status', path, true);
  if (!status) return false;
  const mode = Number(status.mode) & 0o7777;
  return yield* succeeds(onPath(vm, 'setMode', path, enable ? mode | bits : mode & ~bits));
}

function* setLastModifiedTime(vm: Runtime, _: number, file: number, time: bigint): Task<boolean> {
  const path = pathOf(vm, file);
  const status = yield* onPath(vm, 'status', path, true);
  if (status) yield* onPath(vm, 'setTimes', path, status.atimeNs, time * NANOS_PER_MILLI, true);
  return status !== undefined;
}

function* getSpace(vm: Runtime, _: number, file: number, kind: number): Task<bigint> {
  const { blockSize, blocks, free, usable } = yield* onPath(vm, 'space', pathOf(vm, file));
  return blockSize * [blocks, free, usable][kind];
}

function* list(vm: Runtime, _: number, file: number): Task<number> {
  const names = yield* onPath(vm, 'list', pathOf(vm, file));
  return yield* newArrayFrom(vm, 'java/lang/String', names, function* (name) {
    yield* vm.fuel.pause();
    return vm.strings.create(shown(name));
  });
}

function* succeeds(call: Task): Task<boolean> {
  yield* call;
  return true;
}

/** The whole of a small text file, or nothing if it cannot be read. */
export function readLines(vm: Runtime, path: string): string[] {
  const file = attempt(() => filesOf(vm).open(path, { read: true }));
  if (!file) return [];
  const decoder = new TextDecoder();
  const chunk = new Uint8Array(65536);
  let text = '';
  for (let count; (count = attempt(() => file.read(chunk)) ?? 0) > 0;) {
    text += decoder.decode(chunk.subarray(0, count), { stream: true });
  }
  file.close();
  return text.split('\n').filter(Boolean);
}

export const fileSystemNatives: NativeTable = {
  'java/io/UnixFileSystem': {
    initIDs: nothingToDo,
    getNameMax0: () => LONGEST_NAME,
    ...translatedAll(asIoException, {
      canonicalize0: canonicalize,
      ...withRenamed({ createFileExclusively }),
    }),
    // `java.io.File` answers every failure with false, zero or null.
    ...translatedAll(
      () => 0,
      withRenamed({
        getBooleanAttributes,
        delete: remove,
        setLastModifiedTime,
        getSpace,
        list,
        *getLength(vm, _: number, file: number) {
          return (yield* statusOf(vm, file))?.size ?? 0n;
        },
        *getLastModifiedTime(vm, _: number, file: number) {
          return ((yield* statusOf(vm, file))?.mtimeNs ?? 0n) / NANOS_PER_MILLI;
        },
        checkAccess: (vm, _: number, file: number, mode: number) =>
          succeeds(onPath(vm, 'access', pathOf(vm, file), mode)),
        createDirectory: (vm, _: number, file: number) =>
          succeeds(onPath(vm, 'makeDirectory', pathOf(vm, file), 0o777)),
        rename: (vm, _: number, from: number, to: number) =>
          succeeds(onPath(vm, 'rename', pathOf(vm, from), pathOf(vm, to))),
        setReadOnly: (vm, _: number, file: number) => changeMode(vm, file, 0o222, false),
        setPermission: (vm, _: number, file: number, access: number, enable: number, ownerOnly: number) =>
          changeMode(vm, file, access * (ownerOnly ? 0o100 : 0o111), enable !== 0),
      }),
    ),
  },
};
