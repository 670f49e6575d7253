import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { FileType, type LockKind } from '../../../hosts/index.ts';
import { fdOf, fileOf } from '../../../java/io/file-descriptor.ts';
import { Descriptors, fileAt } from '../../../posix/descriptors.ts';
import { asIoException, failing } from '../../../posix/failures.ts';
import { PAGE } from '../../../posix/file-windows.ts';
import { mapFile, unmapFile } from '../../../posix/mappings.ts';
import { closeDescriptor, forceFile, onFile } from '../../../posix/slow-calls.ts';
import { availableAt, LARGEST_INT } from '../../../posix/transfers.ts';
import { rawBytes } from '../../../support/raw-memory.ts';
import { readChannel, readRaw, readVectors, writeChannel, writeRaw, writeVectors } from './channel-transfers.ts';
import { IoStatus, withStatus } from './io-status.ts';

const LockResult = { NotLocked: -1, Locked: 0, Interrupted: 2 } as const;
const LONGEST_LOCK = 2n ** 63n - 1n;
/** How often a lock that another process holds is tried again, in milliseconds. */
const LOCK_POLL = 10;
const BLOCK_SIZE = 4096;

/** No file reaches further, and a number still holds the sum of this and a length. */
const positionOf = (position: bigint): number => Math.min(Number(position), 2 ** 52);

function seek(vm: Runtime, descriptor: ObjectReference, position: bigint): number {
  const file = fileOf(vm, descriptor);
  if (position >= 0n) file.seek(Number(position));
  return file.position();
}

function tryLock(vm: Runtime, fd: number, kind: LockKind, position: bigint, size: bigint): Task<boolean> {
  return onFile(vm, fileAt(vm, fd), 'tryLock', kind, position, size === LONGEST_LOCK ? 0n : size);
}

function* lock(
  vm: Runtime,
  descriptor: ObjectReference,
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

function* force(vm: Runtime, descriptor: ObjectReference, withMetadata: number): Task<number> {
  yield* forceFile(vm, fileOf(vm, descriptor), withMetadata !== 0);
  return 0;
}

function close(vm: Runtime, fd: number): Task | void {
  if (fd !== -1) return closeDescriptor(vm, fd);
}

export const fileDispatcherMethods = [
  // Release 21 has split the class in three.
  libraryClass(
    ['sun/nio/ch/FileDispatcherImpl', 'sun/nio/ch/UnixFileDispatcherImpl', 'sun/nio/ch/UnixDispatcher'],
    {
      'static init|init0()V': NOTHING_TO_DO,
      'static read0(Ljava/io/FileDescriptor;JI)I': { blocks: readRaw },
      'static readv0(Ljava/io/FileDescriptor;JI)J': { blocks: readVectors },
      'static pread0(Ljava/io/FileDescriptor;JIJ)I': {
        blocks: (vm, descriptor, address, length, position) =>
          readChannel(vm, descriptor, rawBytes(vm, address, length), positionOf(position)),
      },
      'static write0(Ljava/io/FileDescriptor;JI)I': { blocks: writeRaw },
      'static writev0(Ljava/io/FileDescriptor;JI)J': { blocks: writeVectors },
      'static pwrite0(Ljava/io/FileDescriptor;JIJ)I': {
        blocks: (vm, descriptor, address, length, position) =>
          writeChannel(vm, descriptor, [rawBytes(vm, address, length)], positionOf(position)),
      },
      'static close0(Ljava/io/FileDescriptor;)V': { blocks: (vm, descriptor) => close(vm, fdOf(vm, descriptor)) },
      'static closeIntFD(I)V': { blocks: close },
      'static preClose0(Ljava/io/FileDescriptor;)V': {
        throws: (vm, descriptor) => vm.state(Descriptors).preClose(fdOf(vm, descriptor)),
      },
      'static dup0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;)V': {
        throws: (vm, from, to) => vm.state(Descriptors).duplicateTo(fdOf(vm, from), fdOf(vm, to)),
      },
      'static seek0(Ljava/io/FileDescriptor;J)J': { throws: seek },
      'static size0(Ljava/io/FileDescriptor;)J': {
        *blocks(vm, descriptor) {
          return (yield* onFile(vm, fileOf(vm, descriptor), 'status')).size;
        },
      },
      'static truncate0(Ljava/io/FileDescriptor;J)I': {
        *blocks(vm, descriptor, size) {
          yield* onFile(vm, fileOf(vm, descriptor), 'truncate', Number(size));
          return 0;
        },
      },
      'static force0(Ljava/io/FileDescriptor;Z)I': { blocks: force },
      'static lock0(Ljava/io/FileDescriptor;ZJJZ)I': { blocks: lock },
      'static release0(Ljava/io/FileDescriptor;JJ)V': {
        blocks: (vm, descriptor, position, size) => tryLock(vm, fdOf(vm, descriptor), 'none', position, size),
      },
      'static available0(Ljava/io/FileDescriptor;)I': {
        blocks: (vm, descriptor) => availableAt(vm, fdOf(vm, descriptor)),
      },
      'static isOther0(Ljava/io/FileDescriptor;)Z': {
        throws: (vm, descriptor) =>
          ![FileType.Regular, FileType.Directory as number].includes(fileOf(vm, descriptor).type),
      },
      'static allocationGranularity0()J': { pure: () => PAGE },
      'static map0(Ljava/io/FileDescriptor;IJJZ)J': {
        blocks: (vm, descriptor, mode, position, size) => mapFile(vm, fileOf(vm, descriptor), mode, position, size),
      },
      'static unmap0(JJ)I': { throws: unmapFile },
      // Direct I/O is a matter of speed. The library checks alignment all the same.
      'static setDirect0(Ljava/io/FileDescriptor;)I': { pure: () => BLOCK_SIZE },
      // The library then copies through a buffer.
      'static transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;Z)J': { pure: () => IoStatus.Unsupported },
      'static transferFrom0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;JJZ)J': {
        pure: () => IoStatus.Unsupported,
      },
      'static canTransferToFromOverlappedMap0()Z': { pure: () => true },
    },
    failing(withStatus(asIoException)),
  ),
  // Release 17 has these in the channel.
  libraryClass(
    'sun/nio/ch/FileChannelImpl',
    {
      'static initIDs()J': { pure: () => PAGE },
      'map0(IJJZ)J': {
        blocks: (vm, channel, mode, position, size) =>
          mapFile(vm, fileOf(vm, vm.objects.getReference(channel, 'fd')), mode, position, size),
      },
      'static unmap0(JJ)I': { throws: unmapFile },
      'transferTo0(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;)J': { pure: () => IoStatus.Unsupported },
      'static maxDirectTransferSize0()I': { pure: () => LARGEST_INT },
    },
    failing(asIoException),
  ),
];
