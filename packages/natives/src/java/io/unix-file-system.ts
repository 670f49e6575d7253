import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { type LibraryClass, libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { codeOf } from '../../hosts/errors.ts';
import { type FileStatus, FileType, typeOf } from '../../hosts/index.ts';
import { asIoException, failing } from '../../posix/failures.ts';
import { onFile, onPath } from '../../posix/slow-calls.ts';
import { newArrayFrom } from '../../support/arrays.ts';
import { nonNull } from '../../support/common.ts';
import { readPath, shownName } from './paths.ts';

const Attribute = { Exists: 1, Regular: 2, Directory: 4 } as const;
const NANOS_PER_MILLI = 1_000_000n;
const LONGEST_NAME = 255;

function pathOf(vm: Pick<Runtime, 'objects' | 'strings'>, file: ObjectReference): string {
  return readPath(vm, vm.objects.getReference(nonNull(file), 'path'));
}

function statusOf(vm: Runtime, file: ObjectReference): Task<FileStatus | undefined> {
  return onPath(vm, 'status', pathOf(vm, file), true);
}

/** Resolves the links in the longest prefix that exists, and then `.` and `..` in the rest. */
function* canonicalize(vm: Runtime, _: ObjectReference, path: ObjectReference): Task<ObjectReference> {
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
  return vm.strings.create(shownName(`/${result.join('/')}`));
}

function* createFileExclusively(vm: Runtime, _: ObjectReference, name: ObjectReference): Task<boolean> {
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

function* getBooleanAttributes(vm: Runtime, _: ObjectReference, file: ObjectReference): Task<number> {
  const status = yield* statusOf(vm, file);
  if (!status) return 0;
  const type = typeOf(status);
  return (
    Attribute.Exists |
    (type === FileType.Regular ? Attribute.Regular : type === FileType.Directory ? Attribute.Directory : 0)
  );
}

function* remove(vm: Runtime, _: ObjectReference, file: ObjectReference): Task<boolean> {
  const path = pathOf(vm, file);
  const status = yield* onPath(vm, 'status', path, false);
  if (status) yield* onPath(vm, typeOf(status) === FileType.Directory ? 'removeDirectory' : 'unlink', path);
  return status !== undefined;
}

function* changeMode(vm: Runtime, file: ObjectReference, bits: number, enable: boolean): Task<boolean> {
  const path = pathOf(vm, file);
  const status = yield* onPath(vm, 'status', path, true);
  if (!status) return false;
  const mode = Number(status.mode) & 0o7777;
  return yield* succeeds(onPath(vm, 'setMode', path, enable ? mode | bits : mode & ~bits));
}

function* setLastModifiedTime(vm: Runtime, _: ObjectReference, file: ObjectReference, time: bigint): Task<boolean> {
  const path = pathOf(vm, file);
  const status = yield* onPath(vm, 'status', path, true);
  if (status) yield* onPath(vm, 'setTimes', path, status.atimeNs, time * NANOS_PER_MILLI, true);
  return status !== undefined;
}

function* getSpace(vm: Runtime, _: ObjectReference, file: ObjectReference, kind: number): Task<bigint> {
  const { blockSize, blocks, free, usable } = yield* onPath(vm, 'space', pathOf(vm, file));
  return blockSize * [blocks, free, usable][kind];
}

function* list(vm: Runtime, _: ObjectReference, file: ObjectReference): Task<ObjectReference> {
  const names = yield* onPath(vm, 'list', pathOf(vm, file));
  return yield* newArrayFrom(vm, 'java/lang/String', names, function* (name) {
    yield* vm.fuel.pause();
    return vm.strings.create(shownName(name));
  });
}

export function* succeeds(call: Task): Task<boolean> {
  yield* call;
  return true;
}

/** The methods that are the same on Windows. `java.io.File` answers a failure with false, zero or null. */
export function fileMethodsOf(className: string): LibraryClass {
  return libraryClass(
    className,
    {
      'getBooleanAttributes0(Ljava/io/File;)I': { blocks: getBooleanAttributes },
      'setLastModifiedTime|setLastModifiedTime0(Ljava/io/File;J)Z': { blocks: setLastModifiedTime },
      'getSpace|getSpace0(Ljava/io/File;I)J': { blocks: getSpace },
      'list|list0(Ljava/io/File;)[Ljava/lang/String;': { blocks: list },
      'getLength|getLength0(Ljava/io/File;)J': {
        *blocks(vm, _, file) {
          return (yield* statusOf(vm, file))?.size ?? 0n;
        },
      },
      'getLastModifiedTime|getLastModifiedTime0(Ljava/io/File;)J': {
        *blocks(vm, _, file) {
          return ((yield* statusOf(vm, file))?.mtimeNs ?? 0n) / NANOS_PER_MILLI;
        },
      },
      'createDirectory|createDirectory0(Ljava/io/File;)Z': {
        blocks: (vm, _, file) => succeeds(onPath(vm, 'makeDirectory', pathOf(vm, file), 0o777)),
      },
    },
    failing(() => 0),
  );
}

export const unixFileSystemMethods = [
  fileMethodsOf('java/io/UnixFileSystem'),
  libraryClass(
    'java/io/UnixFileSystem',
    {
      'static initIDs()V': NOTHING_TO_DO,
      'getNameMax0(Ljava/lang/String;)J': { pure: () => LONGEST_NAME },
      'canonicalize0(Ljava/lang/String;)Ljava/lang/String;': { blocks: canonicalize },
      'createFileExclusively|createFileExclusively0(Ljava/lang/String;)Z': { blocks: createFileExclusively },
    },
    failing(asIoException),
  ),
  libraryClass(
    'java/io/UnixFileSystem',
    {
      'delete0(Ljava/io/File;)Z': { blocks: remove },
      'rename0(Ljava/io/File;Ljava/io/File;)Z': {
        blocks: (vm, _, from, to) => succeeds(onPath(vm, 'rename', pathOf(vm, from), pathOf(vm, to))),
      },
      'checkAccess|checkAccess0(Ljava/io/File;I)Z': {
        blocks: (vm, _, file, mode) => succeeds(onPath(vm, 'access', pathOf(vm, file), mode)),
      },
      'setReadOnly|setReadOnly0(Ljava/io/File;)Z': { blocks: (vm, _, file) => changeMode(vm, file, 0o222, false) },
      'setPermission|setPermission0(Ljava/io/File;IZZ)Z': {
        blocks: (vm, _, file, access, enable, ownerOnly) =>
          changeMode(vm, file, access * (ownerOnly ? 0o100 : 0o111), enable !== 0),
      },
    },
    failing(() => 0),
  ),
];
