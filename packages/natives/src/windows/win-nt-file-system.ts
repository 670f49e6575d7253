import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { codeOf, type ErrorCode } from '../hosts/errors.ts';
import { Access, SystemError } from '../hosts/index.ts';
import { fileMethodsOf, succeeds } from '../java/io/unix-file-system.ts';
import { failing, ioError } from '../posix/failures.ts';
import { onFile, onPath } from '../posix/slow-calls.ts';
import { nonNull } from '../support/common.ts';
import { describeWin32Error, win32Error } from './errors.ts';
import {
  attempting,
  existing,
  fullPathOf,
  isDirectory,
  isReadOnly,
  logicalDrives,
  move,
  remove,
  setReadOnly,
} from './files.ts';
import { childOf, hostPath, nameOf, NULL_DEVICE, parentOf, rootOf } from './paths.ts';

const LONGEST_NAME = 255;

function pathOf(vm: Runtime, file: ObjectReference): string {
  return hostPath(vm.strings.read(vm.objects.getReference(nonNull(file), 'path')));
}

/** The longest prefix that exists has its links resolved, and the case that its names have on the disk. */
function* canonical(vm: Runtime, path: string): Task<string> {
  const real = yield* attempting(onPath(vm, 'realPath', path));
  if (real !== undefined) return real;
  if (parentOf(path) === path) return path.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  return childOf(yield* canonical(vm, parentOf(path)), nameOf(path));
}

function* canonicalize(vm: Runtime, _: ObjectReference, name: ObjectReference): Task<ObjectReference> {
  const path = vm.strings.read(name);
  if (/[*?]/.test(path)) throw ioError('The filename, directory name, or volume label syntax is incorrect');
  return vm.strings.create(hostPath(path) === NULL_DEVICE ? NULL_DEVICE : yield* canonical(vm, fullPathOf(vm, path)));
}

function* createFileExclusively(vm: Runtime, _: ObjectReference, name: ObjectReference): Task<boolean> {
  const path = hostPath(vm.strings.read(name));
  if (path === NULL_DEVICE) return false;
  try {
    yield* onFile(vm, yield* onPath(vm, 'open', path, { write: true, create: true, exclusive: true }), 'close');
    return true;
  } catch (error) {
    // A folder of that name gives "access is denied".
    if (codeOf(error) === 'EEXIST' || (yield* attempting(onPath(vm, 'status', path, false)))) return false;
    throw codeOf(error) === 'ENOENT' ? new SystemError('ENOTDIR') : error;
  }
}

function* checkAccess(vm: Runtime, _: ObjectReference, file: ObjectReference, access: number): Task<boolean> {
  const status = yield* existing(vm, pathOf(vm, file), true);
  return access !== Access.Write || isDirectory(status) || !isReadOnly(status);
}

/** All that can be taken away is the right to write a file. */
function* setPermission(vm: Runtime, file: ObjectReference, access: number, enable: boolean): Task<boolean> {
  if (access !== Access.Write) return enable;
  const path = pathOf(vm, file);
  return !isDirectory(yield* existing(vm, path, true)) && (yield* succeeds(setReadOnly(vm, path, !enable)));
}

/** Without its drive. */
function getDriveDirectory(vm: Runtime, _: ObjectReference, drive: number): ObjectReference {
  const path = fullPathOf(vm, `${String.fromCharCode(0x40 + drive)}:`);
  return path === rootOf(path) ? 0 : vm.strings.create(path.slice(2));
}

function asIoException(code: ErrorCode): never {
  throw ioError(describeWin32Error(win32Error(code)) as string);
}

export const winNtFileSystemMethods = [
  fileMethodsOf('java/io/WinNTFileSystem'),
  libraryClass(
    'java/io/WinNTFileSystem',
    {
      'static initIDs()V': NOTHING_TO_DO,
      'static listRoots0()I': { reads: logicalDrives },
      'getNameMax0(Ljava/lang/String;)I': { pure: () => LONGEST_NAME },
      'getDriveDirectory(I)Ljava/lang/String;': { allocates: getDriveDirectory },
      'canonicalize0(Ljava/lang/String;)Ljava/lang/String;': { blocks: canonicalize },
      // It is only given what `canonicalize0` has resolved.
      'getFinalPath0(Ljava/lang/String;)Ljava/lang/String;': { pure: (_, path) => path },
      'createFileExclusively0(Ljava/lang/String;)Z': { blocks: createFileExclusively },
    },
    failing(asIoException),
  ),
  libraryClass(
    'java/io/WinNTFileSystem',
    {
      'checkAccess0(Ljava/io/File;I)Z': { blocks: checkAccess },
      'delete0(Ljava/io/File;Z)Z': {
        blocks: (vm, _, file, evenReadOnly) => succeeds(remove(vm, pathOf(vm, file), evenReadOnly !== 0)),
      },
      'delete0(Ljava/io/File;)Z': { blocks: (vm, _, file) => succeeds(remove(vm, pathOf(vm, file), true)) },
      'rename0(Ljava/io/File;Ljava/io/File;)Z': {
        blocks: (vm, _, from, to) =>
          succeeds(move(vm, pathOf(vm, from), pathOf(vm, to), { replaces: false, copies: true })),
      },
      'setReadOnly0(Ljava/io/File;)Z': { blocks: (vm, _, file) => setPermission(vm, file, Access.Write, false) },
      'setPermission0(Ljava/io/File;IZZ)Z': {
        blocks: (vm, _, file, access, enable) => setPermission(vm, file, access, enable !== 0),
      },
    },
    failing(() => 0),
  ),
];
