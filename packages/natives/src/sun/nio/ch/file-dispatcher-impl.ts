import type { Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nothingToDo } from '../../../support/common.ts';
import { linearAddress, rawBytes } from '../../../support/raw-memory.ts';
import { type FileStatus, FileType, type LockKind, type OpenFile, SystemError } from '../../../hosts/index.ts';
import { DESCRIPTOR_LIMIT, Descriptors, fdOf, fileAt, fileOf, transferred } from '../../../posix/descriptors.ts';
import {
  asIoException,
  type Methods,
  translated,
  translatedAll,
  type Translation,
  withRenamed,
} from '../../../posix/failures.ts';
import { longsOf } from '../../../support/arrays.ts';
import { mappingMethods } from '../../../posix/mappings.ts';
import { newPipe } from '../../../posix/pipes.ts';
import { closeDescriptor, forceFile, goesAside, onFile, readAside, transferAside } from '../../../posix/slow-calls.ts';
import { availableAt } from '../../../java/io/streams.ts';

/** `sun.nio.ch.IOStatus` */
export const IoStatus = { End: -1, Unavailable: -2, Interrupted: -3, Unsupported: -4 } as const;

const LockResult = { NotLocked: -1, Locked: 0, Interrupted: 2 } as const;
const LONGEST_LOCK = 2n ** 63n - 1n;
/** How often a lock that another process holds is tried again, in milliseconds. */
const LOCK_POLL = 10;
const IOVEC_BYTES = 16;
const MOST_IOVECS = 1024;
const LARGEST_INT = 2 ** 31 - 1;
const GATHERED = 65536;
/** Others may append to the same file, and must not come between the buffers of one write. */
const GATHERED_RECORD = 4 * 2 ** 20;
const BLOCK_SIZE = 4096;

/** A wait that a signal ends has a status of its own. Other failures go to `translate`. */
export function withStatus(translate: Translation): Translation {
  return (code, vm) => (code === 'EINTR' ? IoStatus.Interrupted : translate(code, vm));
}

/** The buffers that an array of `struct iovec` describes. */
export function vectors(vm: Runtime, address: bigint, count: number): Uint8Array[] {
  const { view } = vm.memory;
  const start = linearAddress(vm, address, count * IOVEC_BYTES);
  return Array.from({ length: count }, (_, i) =>
    rawBytes(vm, view.getBigInt64(start + i * IOVEC_BYTES, true), view.getInt32(start + i * IOVEC_BYTES + 8, true)),
  );
}

function totalLength(buffers: readonly Uint8Array[]): number {
  return buffers.reduce((sum, { length }) => sum + length, 0);
}

export function gather(buffers: readonly Uint8Array[]): Uint8Array {
  const all = new Uint8Array(totalLength(buffers));
  buffers.reduce((at, buffer) => (all.set(buffer, at), at + buffer.length), 0);
  return all;
}

/** Moves buffer after buffer until one moves short. */
function transferEach(buffers: readonly Uint8Array[], move: (buffer: Uint8Array) => number): number {
  let total = 0;
  for (const buffer of buffers.filter(({ length }) => length > 0)) {
    const count = move(buffer);
    if (count <= 0) return total || count;
    total += count;
    if (count < buffer.length) break;
  }
  return total;
}

function reading(vm: Runtime, descriptor: number, read: (file: OpenFile) => number): number | Task<number> {
  const attempt = (file: OpenFile): number | undefined => {
    const count = read(file);
    return count === 0 ? IoStatus.End : transferred(count);
  };
  return vm.state(Descriptors).perform(fdOf(vm, descriptor), attempt, IoStatus.Unavailable);
}

function read(vm: Runtime, descriptor: number, into: Uint8Array, position?: number): number | Task<number> {
  if (into.length > 0 && goesAside(vm, fileOf(vm, descriptor), 'read', into.length))
    return readAside(vm, fdOf(vm, descriptor), into, position);
  return reading(vm, descriptor, (file) => file.read(into, position));
}

function* readEachAside(vm: Runtime, fd: number, buffers: readonly Uint8Array[]): Task<number> {
  let total = 0;
  for (const buffer of buffers) {
    const count = yield* transferAside(vm, fd, 'read', buffer);
    total += count;
    if (count < buffer.length) break;
  }
  return total || IoStatus.End;
}

function scatter(vm: Runtime, descriptor: number, buffers: readonly Uint8Array[]): number | Task<number> {
  if (goesAside(vm, fileOf(vm, descriptor), 'read', totalLength(buffers)))
    return readEachAside(vm, fdOf(vm, descriptor), buffers);
  return reading(vm, descriptor, (file) => transferEach(buffers, (buffer) => file.read(buffer)));
}

/** A blocking write takes all the bytes unless it is cut short, and then says how many it took. */
function write(vm: Runtime, descriptor: number, given: Uint8Array[], position?: number): number | Task<number> {
  const descriptors = vm.state(Descriptors);
  const fd = fdOf(vm, descriptor);
  const { file: target, isBlocking } = descriptors.get(fd);
  const length = totalLength(given);
  // Small buffers go out together, so that a socket sends a header and its body in one packet.
  const most = target.isAppending ? GATHERED_RECORD : GATHERED;
  const buffers = given.length > 1 && length <= most ? [gather(given)] : given;
  let [done, index] = [0, 0];
  const attempt = (file: OpenFile): number | undefined => {
    while (done < length) {
      while (buffers[index].length === 0) index++;
      const count = file.write(buffers[index], position === undefined ? undefined : position + done);
      if (count < 0) return done > 0 && !isBlocking ? done : undefined;
      buffers[index] = buffers[index].subarray(count);
      done += count;
    }
    return done;
  };
  const partial: Translation = (code) => {
    if (done === 0) throw new SystemError(code);
    return done;
  };
  function* aside(): Task<number> {
    for (const buffer of buffers) {
      const place = position === undefined ? undefined : position + done;
      yield* transferAside(vm, fd, 'write', buffer, place, (count) => (done += count));
    }
    return done;
  }
  const start = (): number | Task<number> =>
    goesAside(vm, target, 'write', length) ? aside() : descriptors.perform(fd, attempt, IoStatus.Unavailable);
  return translated(partial, start)(vm) as number | Task<number>;
}

export const readMethods: Methods = {
  read0: (vm, fd: number, address: bigint, length: number) => read(vm, fd, rawBytes(vm, address, length)),
  readv0: (vm, fd: number, address: bigint, count: number) => scatter(vm, fd, vectors(vm, address, count)),
};

export const writeMethods: Methods = {
  write0: (vm, fd: number, address: bigint, length: number) => write(vm, fd, [rawBytes(vm, address, length)]),
  writev0: (vm, fd: number, address: bigint, count: number) => write(vm, fd, vectors(vm, address, count)),
};

function seek(vm: Runtime, descriptor: number, position: bigint): number {
  const file = fileOf(vm, descriptor);
  if (position >= 0n) file.seek(Number(position));
  return file.position();
}

function tryLock(vm: Runtime, fd: number, kind: LockKind, position: bigint, size: bigint): Task<boolean> {
  return onFile(vm, fileAt(vm, fd), 'tryLock', kind, position, size === LONGEST_LOCK ? 0n : size);
}

function* lock(
  vm: Runtime,
  descriptor: number,
  waits: number,
  position: bigint,
  size: bigint,
  isShared: number,
): Task<number> {
  const fd = fdOf(vm, descriptor);
  while (!(yield* tryLock(vm, fd, isShared ? 'shared' : 'exclusive', position, size))) {
    if (!waits) return LockResult.NotLocked;
    if (!(yield* vm.state(Descriptors).wait([], LOCK_POLL))) return LockResult.Interrupted;
  }
  return LockResult.Locked;
}

function* force(vm: Runtime, descriptor: number, withMetadata: number): Task<number> {
  yield* forceFile(vm, fileOf(vm, descriptor), withMetadata !== 0);
  return 0;
}

/** Empties a pipe that is used for waking, or takes one byte from it. */
function drain(vm: Runtime, fd: number, most: number): number {
  const buffer = new Uint8Array(Math.min(most, 256));
  let total = 0;
  for (let count; total < most && (count = fileAt(vm, fd).read(buffer)) > 0;) total += count;
  return total;
}

function makePipe(vm: Runtime, isBlocking: number): bigint {
  vm.state(Descriptors).checkRoom(2);
  const [source, sink] = newPipe().map((end) => vm.state(Descriptors).add(end, isBlocking !== 0));
  return (BigInt(source) << 32n) | BigInt(sink);
}

function statusOf(vm: Runtime, descriptor: number): Task<FileStatus> {
  return onFile(vm, fileOf(vm, descriptor), 'status');
}

function close(vm: Runtime, fd: number): Task | void {
  if (fd !== -1) return closeDescriptor(vm, fd);
}

export const closeMethods: Methods = {
  init: nothingToDo,
  close0: (vm, descriptor: number) => close(vm, fdOf(vm, descriptor)),
  preClose0: (vm, descriptor: number) => vm.state(Descriptors).preClose(fdOf(vm, descriptor)),
  dup0: (vm, from: number, to: number) => vm.state(Descriptors).duplicateTo(fdOf(vm, from), fdOf(vm, to)),
};

const fileDispatcher = translatedAll(withStatus(asIoException), {
  ...readMethods,
  ...writeMethods,
  ...closeMethods,
  ...mappingMethods,
  init0: nothingToDo,
  closeIntFD: close,
  pread0: (vm, fd: number, address: bigint, length: number, position: bigint) =>
    read(vm, fd, rawBytes(vm, address, length), Math.min(Number(position), 2 ** 52)),
  pwrite0: (vm, fd: number, address: bigint, length: number, position: bigint) =>
    write(vm, fd, [rawBytes(vm, address, length)], Math.min(Number(position), 2 ** 52)),
  seek0: seek,
  *size0(vm, fd: number) {
    return (yield* statusOf(vm, fd)).size;
  },
  *truncate0(vm, fd: number, size: bigint) {
    yield* onFile(vm, fileOf(vm, fd), 'truncate', Number(size));
    return 0;
  },
  force0: force,
  lock0: lock,
  release0: (vm, fd: number, position: bigint, size: bigint) => tryLock(vm, fdOf(vm, fd), 'none', position, size),
  available0: (vm, fd: number) => availableAt(vm, fdOf(vm, fd)),
  isOther0: (vm, fd: number) => ![FileType.Regular, FileType.Directory as number].includes(fileOf(vm, fd).type),
  // Direct I/O is a matter of speed. The library checks alignment all the same.
  setDirect0: () => BLOCK_SIZE,
  // The library then copies through a buffer.
  transferTo0: () => IoStatus.Unsupported,
  transferFrom0: () => IoStatus.Unsupported,
  canTransferToFromOverlappedMap0: () => true,
});

export const channelNatives: NativeTable = {
  'sun/nio/ch/FileDispatcherImpl': fileDispatcher,
  'sun/nio/ch/UnixFileDispatcherImpl': fileDispatcher,
  'sun/nio/ch/UnixDispatcher': translatedAll(asIoException, closeMethods),
  'sun/nio/ch/FileChannelImpl': {
    initIDs: mappingMethods.allocationGranularity0,
    unmap0: mappingMethods.unmap0,
    map0: (vm, channel: number, ...rest: never[]) =>
      fileDispatcher.map0(vm, vm.objects.get(channel, 'fd') as never, ...rest),
    transferTo0: () => IoStatus.Unsupported,
    maxDirectTransferSize0: () => LARGEST_INT,
  },
  'sun/nio/ch/FileKey': translatedAll(asIoException, {
    initIDs: nothingToDo,
    *'init(Ljava/io/FileDescriptor;)V'(vm, object: number, descriptor: number) {
      const key = vm.handle(object);
      const { dev, ino } = yield* statusOf(vm, descriptor);
      vm.objects.set(key.object, 'st_dev', dev);
      vm.objects.set(key.object, 'st_ino', ino);
    },
    *'init(Ljava/io/FileDescriptor;[J)V'(vm, descriptor: number, array: number) {
      const into = vm.handle(array);
      const { dev, ino } = yield* statusOf(vm, descriptor);
      longsOf(vm, into.object).set([dev, ino]);
    },
  }),
  'sun/nio/ch/IOUtil': translatedAll(asIoException, {
    initIDs: nothingToDo,
    fdVal: fdOf,
    setfdVal: (vm, descriptor: number, fd: number) => vm.objects.set(descriptor, 'fd', fd),
    configureBlocking: (vm, descriptor: number, isBlocking: number) =>
      void (vm.state(Descriptors).get(fdOf(vm, descriptor)).isBlocking = isBlocking !== 0),
    fdLimit: () => DESCRIPTOR_LIMIT,
    iovMax: () => MOST_IOVECS,
    writevMax: () => LARGEST_INT,
    makePipe,
    write1: (vm, fd: number, byte: number) =>
      transferred(fileAt(vm, fd).write(Uint8Array.of(byte))) ?? IoStatus.Unavailable,
    drain: (vm, fd: number) => drain(vm, fd, Infinity) > 0,
    drain1: (vm, fd: number) => drain(vm, fd, 1),
  }),
  'sun/nio/ch/NativeThread': {
    init: nothingToDo,
    supportPendingSignals0: () => false,
    ...withRenamed({
      current: (vm) => vm.thread.address,
      signal(vm, address: bigint) {
        const thread = vm.threads.all.get(Number(address));
        if (thread) vm.state(Descriptors).signal(thread);
      },
    }),
  },
};
