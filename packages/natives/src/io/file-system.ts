import type { NativeTable, Runtime } from '@tazza/runtime/internal';
import { nonNull, nothingToDo, stringArray } from '../core/common.ts';
import { attempt, codeOf } from '../host/errors.ts';
import { type FileStatus, type FileSystem, FileType, Host, typeOf } from '../host/index.ts';
import { asIoException, translatedAll, withRenamed } from './failures.ts';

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

function statusOf(vm: Runtime, file: number): FileStatus | undefined {
  return filesOf(vm).status(pathOf(vm, file), true);
}

/** Resolves the links in the longest prefix that exists, and then `.` and `..` in the rest. */
function canonicalize(files: FileSystem, path: string): string {
  const names = path.split('/');
  let kept = names.length;
  let prefix = '';
  for (; kept > 1 && prefix === ''; kept--) {
    try {
      prefix = files.realPath(names.slice(0, kept).join('/'));
    } catch (error) {
      if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes(codeOf(error))) throw error;
    }
  }
  const result = prefix.split('/').filter(Boolean);
  for (const name of names.slice(prefix === '' ? 0 : kept + 1)) {
    if (name === '..') result.pop();
    else if (name !== '.' && name !== '') result.push(name);
  }
  return `/${result.join('/')}`;
}

function createFileExclusively(vm: Runtime, _: number, name: number): boolean {
  const path = readPath(vm, name);
  try {
    if (path !== '/') filesOf(vm).open(path, { read: true, write: true, create: true, exclusive: true }).close();
    return path !== '/';
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

function getBooleanAttributes(vm: Runtime, _: number, file: number): number {
  const status = statusOf(vm, file);
  if (!status) return 0;
  const type = typeOf(status);
  return (
    Attribute.Exists |
    (type === FileType.Regular ? Attribute.Regular : type === FileType.Directory ? Attribute.Directory : 0)
  );
}

function remove(vm: Runtime, _: number, file: number): boolean {
  const [files, path] = [filesOf(vm), pathOf(vm, file)];
  const status = files.status(path, false);
  if (status && typeOf(status) === FileType.Directory) files.removeDirectory(path);
  else if (status) files.unlink(path);
  return status !== undefined;
}

function changeMode(vm: Runtime, file: number, bits: number, enable: boolean): boolean {
  const status = statusOf(vm, file);
  if (status)
    filesOf(vm).setMode(pathOf(vm, file), (enable ? Number(status.mode) | bits : Number(status.mode) & ~bits) & 0o7777);
  return status !== undefined;
}

function setLastModifiedTime(vm: Runtime, _: number, file: number, time: bigint): boolean {
  const status = statusOf(vm, file);
  if (status) filesOf(vm).setTimes(pathOf(vm, file), status.atimeNs, time * NANOS_PER_MILLI, true);
  return status !== undefined;
}

function getSpace(vm: Runtime, _: number, file: number, kind: number): bigint {
  const { blockSize, blocks, free, usable } = filesOf(vm).space(pathOf(vm, file));
  return blockSize * [blocks, free, usable][kind];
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
      canonicalize0: (vm, _: number, path: number) =>
        vm.strings.create(shown(canonicalize(filesOf(vm), readPath(vm, path)))),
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
        getLength: (vm, _: number, file: number) => statusOf(vm, file)?.size ?? 0n,
        getLastModifiedTime: (vm, _: number, file: number) => (statusOf(vm, file)?.mtimeNs ?? 0n) / NANOS_PER_MILLI,
        checkAccess: (vm, _: number, file: number, mode: number) => (filesOf(vm).access(pathOf(vm, file), mode), true),
        createDirectory: (vm, _: number, file: number) => (filesOf(vm).makeDirectory(pathOf(vm, file), 0o777), true),
        rename: (vm, _: number, from: number, to: number) => (
          filesOf(vm).rename(pathOf(vm, from), pathOf(vm, to)),
          true
        ),
        list: (vm, _: number, file: number) => stringArray(vm, filesOf(vm).list(pathOf(vm, file)).map(shown)),
        setReadOnly: (vm, _: number, file: number) => changeMode(vm, file, 0o222, false),
        setPermission: (vm, _: number, file: number, access: number, enable: number, ownerOnly: number) =>
          changeMode(vm, file, access * (ownerOnly ? 0o100 : 0o111), enable !== 0),
      }),
    ),
  },
};
