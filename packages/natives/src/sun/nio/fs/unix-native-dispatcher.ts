import type { Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nothingToDo } from '../../../support/common.ts';
import { linearAddress, rawBytes } from '../../../support/raw-memory.ts';
import { describeErrorNumber, errorNumber } from '../../../hosts/errors.ts';
import { type FileStatus, FileType, Host, type OpenOptions, SystemError } from '../../../hosts/index.ts';
import { encodeName } from '../../../hosts/names.ts';
import { type Account, groups, users } from '../../../posix/accounts.ts';
import { completed, Descriptors, fileAt, Registry, transferred } from '../../../posix/descriptors.ts';
import { type Methods, type Translation, translatedAll, withRenamed } from '../../../posix/failures.ts';
import { readLines } from '../../../java/io/unix-file-system.ts';
import { closeDescriptor, onAttributes, onFile, onPath } from '../../../posix/slow-calls.ts';
import { openFile, readSome, writeFully } from '../../../java/io/streams.ts';
import { newByteString, readCString } from '../../../posix/text.ts';
import { Release } from '../../../support/release.ts';

const AT_FDCWD = -100;
const AT_SYMLINK_NOFOLLOW = 0x100;
const AT_REMOVEDIR = 0x200;
const NANOSECONDS = 1_000_000_000n;
const COPY_CHUNK = 1 << 20;
const ECANCELED = 125;
/** The result of `directCopy0` that asks for `bufferedCopy0` instead. */
const UNSUPPORTED = -4;

/** About the bytes that the host holds for a listing, and for each name besides its text. */
const [LISTING_COST, NAME_COST] = [256, 32];

/** The `DIR` and `FILE` streams that are open, read whole. */
class Listings extends Registry<{ readonly all: readonly string[]; next: number; readonly fd?: number }> {
  open(all: readonly string[], fd?: number): bigint {
    return this.add(
      { all, next: 0, fd },
      all.reduce((bytes, name) => bytes + NAME_COST + 2 * name.length, LISTING_COST),
    );
  }
}

export function* throwUnixException(vm: Runtime, errno: number): Task<never> {
  throw vm.throwables.wrap(yield* vm.construct(vm.classes.boot('sun/nio/fs/UnixException'), '(I)V', errno));
}

export const asUnixException: Translation = (code, vm) => throwUnixException(vm, errorNumber(code));

/** The values of the flags depend on the processor that the class library was built for. */
class OpenFlags {
  private readonly values: Record<string, number> = {};
  private readonly vm: Runtime;

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  decode(flags: number, mode: number): OpenOptions {
    const has = (name: string): boolean => {
      const { objects, classes } = this.vm;
      const value = (this.values[name] ??= Number(objects.getStatic(classes.boot('sun/nio/fs/UnixConstants'), name)));
      return value !== 0 && (flags & value) === value;
    };
    return {
      read: !has('O_WRONLY'),
      write: has('O_WRONLY') || has('O_RDWR'),
      append: has('O_APPEND'),
      create: has('O_CREAT'),
      exclusive: has('O_EXCL'),
      truncate: has('O_TRUNC'),
      noFollow: has('O_NOFOLLOW'),
      sync: has('O_SYNC') ? 'all' : has('O_DSYNC') ? 'data' : undefined,
      mode: mode & 0o7777,
    };
  }
}

/** A path that is relative to a directory's descriptor. */
function pathAt(vm: Runtime, fd: number, address: bigint): string {
  const path = readCString(vm, address);
  if (fd === AT_FDCWD || path.startsWith('/')) return path;
  const directory = fileAt(vm, fd);
  if (directory.type !== FileType.Directory) throw new SystemError('ENOTDIR');
  return `${directory.path}/${path}`;
}

function* openAt(vm: Runtime, fd: number, path: bigint, flags: number, mode: number): Task<number> {
  yield* vm.initialize(vm.classes.boot('sun/nio/fs/UnixConstants'));
  const file = yield* openFile(vm, pathAt(vm, fd, path), vm.state(OpenFlags).decode(flags, mode));
  return vm.state(Descriptors).add(file);
}

/** Fields of `UnixFileAttributes`. Names that are put together at each call would take longer to look up than `stat` takes. */
const INT_FIELDS = (['mode', 'nlink', 'uid', 'gid'] as const).map((name) => [name, `st_${name}`] as const);
const LONG_FIELDS = (['ino', 'dev', 'rdev', 'size'] as const).map((name) => [name, `st_${name}`] as const);
const TIME_FIELDS = (['atime', 'mtime', 'ctime', 'birthtime'] as const).map(
  (name) => [`${name}Ns`, `st_${name}_sec`, `st_${name}_nsec`] as const,
);

function fillAttributes(vm: Runtime, attributes: number, status: FileStatus): void {
  const { objects } = vm;
  for (const [name, field] of INT_FIELDS) objects.set(attributes, field, Number(status[name]));
  for (const [name, field] of LONG_FIELDS) objects.set(attributes, field, status[name]);
  const { birthTime } = vm.provided(Release);
  if (birthTime.hasFlag) objects.set(attributes, 'birthtime_available', status.birthtimeNs !== 0n);
  for (const [name, seconds, nanoseconds] of TIME_FIELDS) {
    const time = name === 'birthtimeNs' ? status.birthtimeNs || status.mtimeNs : status[name];
    const fraction = ((time % NANOSECONDS) + NANOSECONDS) % NANOSECONDS;
    objects.set(attributes, seconds, (time - fraction) / NANOSECONDS);
    if (name !== 'birthtimeNs' || birthTime.hasNanoseconds) objects.set(attributes, nanoseconds, fraction);
  }
}

/** Fills in the attributes, unless there is no such file. Gives the `errno`. */
function* stat(vm: Runtime, call: Task<FileStatus | undefined>, object: number): Task<number> {
  const attributes = vm.handle(object);
  const status = yield* call;
  if (status) fillAttributes(vm, attributes.object, status);
  return status ? 0 : errorNumber('ENOENT');
}

function* orThrow(vm: Runtime, call: Task<number>): Task {
  const errno = yield* call;
  if (errno !== 0) yield* throwUnixException(vm, errno);
}

function statAt(vm: Runtime, fd: number, address: bigint, flags: number, attributes: number): Task {
  const call = onPath(vm, 'status', pathAt(vm, fd, address), (flags & AT_SYMLINK_NOFOLLOW) === 0);
  return orThrow(vm, stat(vm, call, attributes));
}

function statusOf(vm: Runtime, path: bigint): Task<FileStatus | undefined> {
  return onPath(vm, 'status', readCString(vm, path), true);
}

function* access(vm: Runtime, path: bigint, mode: number): Task<number> {
  if (mode === 0) return (yield* statusOf(vm, path)) ? 0 : errorNumber('ENOENT');
  yield* onPath(vm, 'access', readCString(vm, path), mode);
  return 0;
}

function* statFileSystem(vm: Runtime, path: bigint, object: number): Task {
  const attributes = vm.handle(object);
  const { blockSize, blocks, free, usable } = yield* onPath(vm, 'space', readCString(vm, path));
  const fields = { f_frsize: blockSize, f_blocks: blocks, f_bfree: free, f_bavail: usable };
  for (const [name, value] of Object.entries(fields)) vm.objects.set(attributes.object, name, value);
}

function unlinkAt(vm: Runtime, fd: number, path: bigint, flags: number): Task {
  return onPath(vm, flags & AT_REMOVEDIR ? 'removeDirectory' : 'unlink', pathAt(vm, fd, path));
}

function* resolve(vm: Runtime, call: 'readLink' | 'realPath', path: bigint): Task<number> {
  return newByteString(vm, yield* onPath(vm, call, readCString(vm, path)));
}

function* openDirectory(vm: Runtime, path: string, fd?: number): Task<bigint> {
  return vm.state(Listings).open(yield* onPath(vm, 'list', path), fd);
}

function openDirectoryOf(vm: Runtime, fd: number): Task<bigint> {
  const { type, path } = fileAt(vm, fd);
  if (type !== FileType.Directory) throw new SystemError('ENOTDIR');
  return openDirectory(vm, path as string, fd);
}

function closeListing(vm: Runtime, id: bigint): Task | void {
  const { fd } = vm.state(Listings).remove(id);
  if (fd !== undefined) return closeDescriptor(vm, fd);
}

function nextOf(vm: Runtime, id: bigint): string | undefined {
  const listing = vm.state(Listings).get(id);
  return listing.all[listing.next++];
}

function nextMount(vm: Runtime, id: bigint, entry: number): number {
  const line = nextOf(vm, id);
  if (line === undefined) return -1;
  // Blanks in a field are written in octal.
  const fields = line
    .split(' ')
    .map((field) => field.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(parseInt(code, 8))));
  ['name', 'dir', 'fstype', 'opts'].forEach((name, i) =>
    vm.objects.set(entry, name, newByteString(vm, fields[i] ?? '')),
  );
  return 0;
}

function nameOf(vm: Runtime, accounts: Account[], id: number): number {
  const account = accounts.find((candidate) => candidate.id === id >>> 0);
  if (!account) throw new SystemError('ENOENT');
  return newByteString(vm, account.name);
}

function idOf(vm: Runtime, accounts: Account[], address: bigint): number {
  const name = readCString(vm, address);
  return accounts.find((account) => account.name === name)?.id ?? -1;
}

/** With a `size` of 0, only says how much room is needed. */
function giveBytes(vm: Runtime, bytes: Uint8Array, address: bigint, size: number): number {
  if (size !== 0 && bytes.length > size) throw new SystemError('ERANGE');
  if (size !== 0) rawBytes(vm, address, size).set(bytes);
  return bytes.length;
}

/** Other threads run between chunks, and one of them may cancel. */
function* copy(vm: Runtime, to: number, from: number, cancel: bigint): Task {
  const { size } = yield* onFile(vm, fileAt(vm, from), 'status');
  const chunk = new Uint8Array(Math.min(Math.max(Number(size), 8192), COPY_CHUNK));
  for (;;) {
    const count = yield* completed(readSome(vm, from, chunk.length, () => chunk));
    if (count < 0) return;
    yield* completed(writeFully(vm, to, count, () => chunk.subarray(0, count)));
    vm.fuel.spend(count);
    yield* vm.fuel.pause();
    if (cancel !== 0n && vm.memory.i32[linearAddress(vm, cancel, 4) >>> 2] !== 0)
      yield* throwUnixException(vm, ECANCELED);
  }
}

const CAPABILITIES = ['OPENAT', 'FUTIMES', 'FUTIMENS', 'LUTIMES', 'XATTR', 'BIRTHTIME'];
const MICRO = 1000n;

const calls: Methods = {
  ...withRenamed({
    open: (vm, path: bigint, flags: number, mode: number) => openAt(vm, AT_FDCWD, path, flags, mode),
    read: (vm, fd: number, address: bigint, length: number) =>
      vm.state(Descriptors).perform(fd, (file) => transferred(file.read(rawBytes(vm, address, length)))),
    write: (vm, fd: number, address: bigint, length: number) =>
      vm.state(Descriptors).perform(fd, (file) => transferred(file.write(rawBytes(vm, address, length)))),
    fstat: (vm, fd: number, attributes: number) => stat(vm, onFile(vm, fileAt(vm, fd), 'status'), attributes),
    fchmod: (vm, fd: number, mode: number) => onFile(vm, fileAt(vm, fd), 'setMode', mode & 0o7777),
    fchown: (vm, fd: number, user: number, group: number) => onFile(vm, fileAt(vm, fd), 'setOwner', user, group),
    futimens: (vm, fd: number, accessed: bigint, modified: bigint) =>
      onFile(vm, fileAt(vm, fd), 'setTimes', accessed, modified),
    futimes: (vm, fd: number, accessed: bigint, modified: bigint) =>
      onFile(vm, fileAt(vm, fd), 'setTimes', accessed * MICRO, modified * MICRO),
    readdir(vm, id: bigint) {
      const name = nextOf(vm, id);
      return name === undefined ? 0 : newByteString(vm, name);
    },
  }),
  init: (vm) => CAPABILITIES.reduce((all, name) => all | vm.provided(Release).capabilityBit(name), 0),
  getcwd: (vm) => newByteString(vm, vm.provided(Host).platform().workingDirectory),
  strerror: (vm, errno: number) => newByteString(vm, describeErrorNumber(errno)),
  openat0: openAt,
  dup: (vm, fd: number) => vm.state(Descriptors).duplicate(fd),
  close0: (vm, fd: number) => closeDescriptor(vm, fd),
  fstatat0: statAt,
  'stat0(JLsun/nio/fs/UnixFileAttributes;)V': (vm, path: bigint, into: number) => statAt(vm, AT_FDCWD, path, 0, into),
  lstat0: (vm, path: bigint, into: number) => statAt(vm, AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, into),
  statvfs0: statFileSystem,
  'access0(JI)V': (vm, path: bigint, mode: number) => orThrow(vm, access(vm, path, mode)),
  chmod0: (vm, path: bigint, mode: number) => onPath(vm, 'setMode', readCString(vm, path), mode & 0o7777),
  fchmodatNoFollowSupported0: () => false,
  fchmodat0: (vm, fd: number, path: bigint, mode: number) => onPath(vm, 'setMode', pathAt(vm, fd, path), mode & 0o7777),
  chown0: (vm, path: bigint, user: number, group: number) =>
    onPath(vm, 'setOwner', readCString(vm, path), user, group, true),
  lchown0: (vm, path: bigint, user: number, group: number) =>
    onPath(vm, 'setOwner', readCString(vm, path), user, group, false),
  utimes0: (vm, path: bigint, accessed: bigint, modified: bigint) =>
    onPath(vm, 'setTimes', readCString(vm, path), accessed * MICRO, modified * MICRO, true),
  lutimes0: (vm, path: bigint, accessed: bigint, modified: bigint) =>
    onPath(vm, 'setTimes', readCString(vm, path), accessed * MICRO, modified * MICRO, false),
  utimensat0: (vm, fd: number, path: bigint, accessed: bigint, modified: bigint, flags: number) =>
    onPath(vm, 'setTimes', pathAt(vm, fd, path), accessed, modified, (flags & AT_SYMLINK_NOFOLLOW) === 0),
  link0: (vm, existing: bigint, path: bigint) => onPath(vm, 'link', readCString(vm, existing), readCString(vm, path)),
  symlink0: (vm, target: bigint, path: bigint) =>
    onPath(vm, 'symbolicLink', readCString(vm, target), readCString(vm, path)),
  readlink0: (vm, path: bigint) => resolve(vm, 'readLink', path),
  realpath0: (vm, path: bigint) => resolve(vm, 'realPath', path),
  mkdir0: (vm, path: bigint, mode: number) => onPath(vm, 'makeDirectory', readCString(vm, path), mode & 0o7777),
  mknod0: (vm, path: bigint, mode: number, device: bigint) =>
    onPath(vm, 'makeNode', readCString(vm, path), mode, device),
  rename0: (vm, from: bigint, to: bigint) => onPath(vm, 'rename', readCString(vm, from), readCString(vm, to)),
  renameat0: (vm, fromFd: number, from: bigint, toFd: number, to: bigint) =>
    onPath(vm, 'rename', pathAt(vm, fromFd, from), pathAt(vm, toFd, to)),
  unlinkat0: unlinkAt,
  unlink0: (vm, path: bigint) => unlinkAt(vm, AT_FDCWD, path, 0),
  rmdir0: (vm, path: bigint) => unlinkAt(vm, AT_FDCWD, path, AT_REMOVEDIR),
  opendir0: (vm, path: bigint) => openDirectory(vm, readCString(vm, path)),
  fdopendir: openDirectoryOf,
  closedir: closeListing,
  rewind: (vm, id: bigint) => void (vm.state(Listings).get(id).next = 0),
  getlinelen: (vm, id: bigint) => nextOf(vm, id)?.length ?? -1,
  getpwuid: (vm, id: number) => nameOf(vm, users(vm), id),
  getgrgid: (vm, id: number) => nameOf(vm, groups(vm), id),
  getpwnam0: (vm, name: bigint) => idOf(vm, users(vm), name),
  getgrnam0: (vm, name: bigint) => idOf(vm, groups(vm), name),
  *flistxattr(vm, fd: number, address: bigint, size: number) {
    const names = yield* onAttributes(vm, fileAt(vm, fd), 'list');
    return giveBytes(vm, encodeName([...names, ''].join('\0')), address, size);
  },
  *fgetxattr0(vm, fd: number, name: bigint, address: bigint, size: number) {
    return giveBytes(vm, yield* onAttributes(vm, fileAt(vm, fd), 'get', readCString(vm, name)), address, size);
  },
  fsetxattr0: (vm, fd: number, name: bigint, address: bigint, size: number) =>
    onAttributes(vm, fileAt(vm, fd), 'set', readCString(vm, name), rawBytes(vm, address, size)),
  fremovexattr0: (vm, fd: number, name: bigint) => onAttributes(vm, fileAt(vm, fd), 'remove', readCString(vm, name)),
};

export const unixCallNatives: NativeTable = {
  'sun/nio/fs/UnixNativeDispatcher': {
    ...translatedAll(asUnixException, calls),
    ...translatedAll(errorNumber, {
      'access0(JI)I': access,
      'stat0(JLsun/nio/fs/UnixFileAttributes;)I': (vm, path: bigint, into: number) =>
        stat(vm, statusOf(vm, path), into),
    }),
    ...translatedAll(() => 0, {
      *exists0(vm, path: bigint) {
        return (yield* statusOf(vm, path)) !== undefined;
      },
      *stat1(vm, path: bigint) {
        return Number((yield* statusOf(vm, path))?.mode ?? 0);
      },
    }),
  },
  'sun/nio/fs/LinuxNativeDispatcher': translatedAll(asUnixException, {
    init: nothingToDo,
    setmntent0: (vm, path: bigint) => vm.state(Listings).open(readLines(vm, readCString(vm, path))),
    getmntent0: nextMount,
    endmntent: closeListing,
    // Advice may be ignored.
    posix_fadvise: () => 0,
    directCopy0: () => UNSUPPORTED,
  }),
  'sun/nio/fs/UnixCopyFile': translatedAll(asUnixException, { transfer: copy }),
  'sun/nio/fs/UnixFileSystem': translatedAll(asUnixException, {
    bufferedCopy0: (vm, to: number, from: number, _buffer: bigint, _size: number, cancel: bigint) =>
      copy(vm, to, from, cancel),
  }),
};
