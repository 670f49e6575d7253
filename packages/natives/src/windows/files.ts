// The file calls of Win32 that are more than one call of a host.
import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { attempt, codeOf } from '../hosts/errors.ts';
import { type FileStatus, FileType, Host, type OpenFile, SystemError, typeOf } from '../hosts/index.ts';
import { Descriptors } from '../posix/descriptors.ts';
import { filesOf } from '../posix/files.ts';
import { closeDescriptor, onFile, onPath } from '../posix/slow-calls.ts';
import { openFile } from '../posix/transfers.ts';
import { copy } from '../sun/nio/fs/unix-copy-file.ts';
import { fullPath } from './paths.ts';

/** The bit of a mode that stands for the absence of the read-only attribute. */
const WRITABLE = 0o200n;

export function isDirectory(status: FileStatus | undefined): boolean {
  return status !== undefined && typeOf(status) === FileType.Directory;
}

export function isLink(status: FileStatus | undefined): boolean {
  return status !== undefined && typeOf(status) === FileType.Link;
}

export function isReadOnly(status: FileStatus): boolean {
  return (status.mode & WRITABLE) === 0n;
}

export function fullPathOf(vm: Pick<Runtime, 'provided'>, path: string): string {
  return fullPath(path, vm.provided(Host).platform().workingDirectory);
}

export function* existing(vm: Runtime, path: string, followLinks: boolean): Task<FileStatus> {
  const status = yield* onPath(vm, 'status', path, followLinks);
  if (!status) throw new SystemError('ENOENT');
  return status;
}

/** Undefined if the host fails. */
export function* attempting<T>(task: Task<T>): Task<T | undefined> {
  try {
    return yield* task;
  } catch (error) {
    codeOf(error);
    return undefined;
  }
}

/** Only with a special flag does Windows open a folder. */
export function refuseDirectory(file: OpenFile): OpenFile {
  if (file.type !== FileType.Directory) return file;
  file.close();
  throw new SystemError('EACCES');
}

export function* setReadOnly(vm: Runtime, path: string, isOn: boolean): Task {
  yield* onPath(vm, 'setMode', path, isOn ? 0o444 : 0o666);
}

/** Removes a file, an empty folder or a link. Node would also remove what is read-only. */
export function* remove(vm: Runtime, path: string, evenReadOnly = false): Task {
  const status = yield* existing(vm, path, false);
  if (isReadOnly(status) && !evenReadOnly) throw new SystemError('EACCES');
  yield* onPath(vm, isDirectory(status) ? 'removeDirectory' : 'unlink', path);
}

/** `CopyFileEx`, which keeps the time of the last change and the read-only attribute. */
export function* copyFile(vm: Runtime, from: string, to: string, copiesLink: boolean, cancel = 0n): Task {
  const status = yield* existing(vm, from, !copiesLink);
  if (isLink(status)) return yield* onPath(vm, 'symbolicLink', yield* onPath(vm, 'readLink', from), to);
  const descriptors = vm.state(Descriptors);
  const source = descriptors.add(refuseDirectory(yield* openFile(vm, from, { read: true })));
  try {
    const file = yield* openFile(vm, to, { write: true, create: true, truncate: true });
    const target = descriptors.add(file);
    try {
      yield* copy(vm, target, source, cancel);
      yield* onFile(vm, file, 'setTimes', status.atimeNs, status.mtimeNs);
    } finally {
      yield* closeDescriptor(vm, target) ?? [];
    }
  } finally {
    descriptors.close(source);
  }
  if (isReadOnly(status)) yield* setReadOnly(vm, to, true);
}

/** `MoveFileEx`. A name may always change its case. */
export function* move(vm: Runtime, from: string, to: string, how: { replaces: boolean; copies: boolean }): Task {
  const source = yield* existing(vm, from, false);
  const target = how.replaces ? undefined : yield* onPath(vm, 'status', to, false);
  if (target && (target.dev !== source.dev || target.ino !== source.ino)) throw new SystemError('EEXIST');
  try {
    yield* onPath(vm, 'rename', from, to);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV' || !how.copies || isDirectory(source)) throw error;
    yield* copyFile(vm, from, to, true);
    yield* remove(vm, from, true);
  }
}

/** `GetLogicalDrives`: a bit for each letter whose drive is ready. */
export function logicalDrives(vm: Pick<Runtime, 'provided'>): number {
  const isThere = (letter: string): boolean => attempt(() => filesOf(vm).status(`${letter}:\\`, true)) !== undefined;
  return [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].reduce((bits, letter, i) => bits | (Number(isThere(letter)) << i), 0);
}
