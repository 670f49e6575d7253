import { JavaError, langError, type Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nonNull, nothingToDo } from '../../support/common.ts';
import { attempt, codeOf, describeError } from '../../hosts/errors.ts';
import { FileType, Host, type OpenFile, type OpenOptions, SystemError, typeOf } from '../../hosts/index.ts';
import { Descriptors, fdOf, fileAt, fileOf, transferred } from '../../posix/descriptors.ts';
import { asIoException, ioError, translated, translatedAll, withRenamed } from '../../posix/failures.ts';
import { readPath } from './unix-file-system.ts';
import {
  closeDescriptor,
  forceFile,
  goesAside,
  onFile,
  onPath,
  readAside,
  transferAside,
} from '../../posix/slow-calls.ts';

const RandomAccessMode = { ReadWrite: 2, Sync: 4, DataSync: 8 } as const;
const LARGEST_INT = 2 ** 31 - 1;
/** How often to look again whether an `open` can end, in milliseconds. */
const OPEN_POLL = 5;

function* isNamedPipe(vm: Runtime, path: string): Task<boolean> {
  const status = yield* onPath(vm, 'status', path, true);
  return status !== undefined && typeOf(status) === FileType.Pipe;
}

/** Waits as POSIX's `open` does: for the other end of a named pipe, and for another process to give up its lease. */
export function* openFile(vm: Runtime, path: string, options: OpenOptions): Task<OpenFile> {
  const descriptors = vm.state(Descriptors);
  for (;;) {
    try {
      descriptors.checkRoom();
      const file = yield* onPath(vm, 'open', path, options);
      // A synchronous caller may be the one who is to write. Its first read waits instead.
      while (vm.scheduler.isInTurn && file.hasPeer?.() === false) yield* descriptors.wait([], OPEN_POLL);
      return file;
    } catch (error) {
      const code = codeOf(error);
      if (code !== 'EAGAIN' && !(code === 'ENXIO' && (yield* isNamedPipe(vm, path)))) throw error;
      yield* descriptors.wait([], OPEN_POLL);
    }
  }
}

function* open(vm: Runtime, stream: number, name: number, options: OpenOptions): Task {
  const descriptor = vm.handle(vm.objects.get(stream, 'fd'));
  const path = readPath(vm, name).replace(/(?<=.)\/+$/, '');
  try {
    const file = yield* openFile(vm, path, options);
    if (file.type === FileType.Directory) {
      file.close();
      throw new SystemError('EISDIR');
    }
    vm.objects.set(descriptor.object, 'fd', vm.state(Descriptors).add(file));
    vm.objects.set(descriptor.object, 'append', options.append === true);
  } catch (error) {
    throw new JavaError('java/io/FileNotFoundException', `${path} (${describeError(codeOf(error))})`);
  }
}

function openRandomAccess(vm: Runtime, stream: number, name: number, mode: number): Task {
  const write = (mode & RandomAccessMode.ReadWrite) !== 0;
  const sync = mode & RandomAccessMode.Sync ? 'all' : mode & RandomAccessMode.DataSync ? 'data' : undefined;
  return open(vm, stream, name, { read: true, write, create: write, sync });
}

function streamFd(vm: Runtime, stream: number): number {
  const fd = fdOf(vm, vm.objects.get(stream, 'fd'));
  if (fd === -1) throw ioError('Stream Closed');
  return fd;
}

function streamFile(vm: Runtime, stream: number): OpenFile {
  return fileAt(vm, streamFd(vm, stream));
}

function checkBounds(vm: Runtime, array: number, offset: number, length: number): void {
  if (offset < 0 || length < 0 || vm.objects.length(nonNull(array)) - offset < length) {
    throw langError('IndexOutOfBoundsException');
  }
}

function* readByteAside(vm: Runtime, fd: number, byte: Uint8Array): Task<number> {
  return (yield* readAside(vm, fd, byte)) < 0 ? -1 : byte[0];
}

function readByte(vm: Runtime, stream: number): number | Task<number> {
  const byte = new Uint8Array(1);
  const fd = streamFd(vm, stream);
  if (goesAside(vm, fileAt(vm, fd), 'read', 1)) return readByteAside(vm, fd, byte);
  return vm.state(Descriptors).perform(fd, (file) => {
    const count = file.read(byte);
    return count > 0 ? byte[0] : count === 0 ? -1 : undefined;
  });
}

function readBytes(vm: Runtime, stream: number, array: number, offset: number, length: number): number | Task<number> {
  checkBounds(vm, array, offset, length);
  if (length === 0) return 0;
  const handle = vm.handle(array);
  return readSome(vm, streamFd(vm, stream), length, () => vm.objects.bytes(handle.object, offset, length));
}

/** The count, or -1 at the end. `bytes` is asked again after each wait, since an array may have moved. */
export function readSome(vm: Runtime, fd: number, length: number, bytes: () => Uint8Array): number | Task<number> {
  const descriptors = vm.state(Descriptors);
  if (goesAside(vm, descriptors.get(fd).file, 'read', length)) return readAside(vm, fd, bytes);
  return descriptors.perform(fd, (file) => {
    const count = file.read(bytes());
    return count === 0 ? -1 : transferred(count);
  });
}

export function writeFully(vm: Runtime, fd: number, length: number, bytes: () => Uint8Array): number | Task<number> {
  const descriptors = vm.state(Descriptors);
  if (goesAside(vm, descriptors.get(fd).file, 'write', length)) return transferAside(vm, fd, 'write', bytes);
  let done = 0;
  return descriptors.perform(fd, (file) => {
    while (done < length) {
      const count = file.write(done === 0 ? bytes() : bytes().subarray(done));
      if (count < 0) return undefined;
      done += count;
    }
    return done;
  });
}

function writeByte(vm: Runtime, stream: number, byte: number): number | Task<number> {
  return writeFully(vm, streamFd(vm, stream), 1, () => Uint8Array.of(byte));
}

function writeBytes(vm: Runtime, stream: number, array: number, offset: number, length: number): number | Task<number> {
  checkBounds(vm, array, offset, length);
  if (length === 0) return 0;
  const handle = vm.handle(array);
  return writeFully(vm, streamFd(vm, stream), length, () => vm.objects.bytes(handle.object, offset, length));
}

/** A terminal is read only while it is watched, so it gets a turn of the event loop to say what has been typed. */
export function* availableAt(vm: Runtime, fd: number): Task<number> {
  const descriptors = vm.state(Descriptors);
  const { file } = descriptors.get(fd);
  const count = yield* onFile(vm, file, 'available');
  if (count > 0 || file.type === FileType.Regular) return Math.min(count, LARGEST_INT);
  yield* descriptors.wait([file], 0);
  return descriptors.find(fd)?.file === file ? Math.min(file.available(), LARGEST_INT) : 0;
}

function skip(vm: Runtime, stream: number, count: bigint): bigint {
  const file = streamFile(vm, stream);
  file.seek(file.position() + Number(count));
  return count;
}

function* setLength(vm: Runtime, stream: number, length: bigint): Task {
  const file = streamFile(vm, stream);
  yield* onFile(vm, file, 'truncate', Number(length));
  if (file.position() > length) file.seek(Number(length));
}

function close(vm: Runtime, descriptor: number): Task | void {
  const fd = fdOf(vm, descriptor);
  if (fd === -1) return;
  vm.objects.set(descriptor, 'fd', -1);
  return closeDescriptor(vm, fd);
}

function* length(vm: Runtime, stream: number): Task<bigint> {
  return (yield* onFile(vm, streamFile(vm, stream), 'status')).size;
}

const position = (vm: Runtime, stream: number): number => streamFile(vm, stream).position();
const setEcho = translated(asIoException, (vm, isOn: number) => vm.provided(Host).setEcho(isOn !== 0));

const sync = translated(
  () => {
    throw new JavaError('java/io/SyncFailedException', 'sync failed');
  },
  (vm, descriptor: number) => forceFile(vm, fileOf(vm, descriptor), true),
);

export const streamNatives: NativeTable = {
  'java/io/FileDescriptor': {
    initIDs: nothingToDo,
    getHandle: () => -1n,
    // Asked of the standard streams during the boot, whose answers a snapshot would keep.
    getAppend: (vm, fd: number) => fd > 2 && attempt(() => fileAt(vm, fd).isAppending) === true,
    close0: translated(asIoException, close),
    ...withRenamed({ sync }),
  },
  'java/io/FileCleanable': translatedAll(asIoException, {
    cleanupClose0: (vm, fd: number) => (fd === -1 ? undefined : closeDescriptor(vm, fd)),
  }),
  'java/io/FileInputStream': translatedAll(asIoException, {
    initIDs: nothingToDo,
    open0: (vm, stream: number, name: number) => open(vm, stream, name, { read: true }),
    read0: readByte,
    readBytes,
    available0: (vm, stream: number) => availableAt(vm, streamFd(vm, stream)),
    skip0: skip,
    length0: length,
    position0: position,
    isRegularFile0: (vm, _: number, fd: number) => attempt(() => fileOf(vm, fd).type) === FileType.Regular,
  }),
  'java/io/FileOutputStream': translatedAll(asIoException, {
    initIDs: nothingToDo,
    open0: (vm, stream: number, name: number, append: number) =>
      open(vm, stream, name, { write: true, create: true, append: append !== 0, truncate: !append }),
    write: writeByte,
    writeBytes,
  }),
  'java/io/RandomAccessFile': translatedAll(asIoException, {
    initIDs: nothingToDo,
    open0: openRandomAccess,
    read0: readByte,
    write0: writeByte,
    getFilePointer: position,
    seek0: (vm, stream: number, to: bigint) => streamFile(vm, stream).seek(Number(to)),
    ...withRenamed({ readBytes, writeBytes, length, setLength }),
  }),
  'java/io/Console': {
    istty: (vm) => vm.provided(Host).isTerminal(0) && vm.provided(Host).isTerminal(1),
    ttyStatus: (vm) =>
      ([0, 1, 2] as const).reduce<number>((bits, fd) => bits | (Number(vm.provided(Host).isTerminal(fd)) << fd), 0),
    encoding: () => 0,
    echo: setEcho,
  },
  'jdk/internal/io/JdkConsoleImpl': { echo: setEcho },
};
