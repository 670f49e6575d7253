import type { ObjectReference } from '@tazza/heap-gc';
import { JavaError, type Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { attempt } from '../../hosts/errors.ts';
import type { OpenFile } from '../../hosts/index.ts';
import { fileAt } from '../../posix/descriptors.ts';
import { asIoException, failing, type Translation } from '../../posix/failures.ts';
import { closeDescriptor, forceFile } from '../../posix/slow-calls.ts';
import { nonNull } from '../../support/common.ts';

/** The number in a `FileDescriptor`. */
export function fdOf(vm: Pick<Runtime, 'objects'>, descriptor: ObjectReference): number {
  return vm.objects.get(nonNull(descriptor), 'fd');
}

/** The file behind a `FileDescriptor`. */
export function fileOf(vm: Pick<Runtime, 'objects' | 'state'>, descriptor: ObjectReference): OpenFile {
  return fileAt(vm, fdOf(vm, descriptor));
}

function close(vm: Runtime, descriptor: ObjectReference): Task | void {
  const fd = fdOf(vm, descriptor);
  if (fd === -1) return;
  vm.objects.set(descriptor, 'fd', -1);
  return closeDescriptor(vm, fd);
}

const asSyncFailure: Translation = () => {
  throw new JavaError('java/io/SyncFailedException', 'sync failed');
};

export const fileDescriptorMethods = [
  libraryClass(
    'java/io/FileDescriptor',
    {
      'static initIDs()V': NOTHING_TO_DO,
      'static getHandle(I)J': { pure: () => -1n },
      // Asked of the standard streams during the boot, whose answers a snapshot would keep.
      'static getAppend(I)Z': { reads: (vm, fd) => fd > 2 && attempt(() => fileAt(vm, fd).isAppending) === true },
      'close0()V': { blocks: close },
    },
    failing(asIoException),
  ),
  libraryClass(
    'java/io/FileDescriptor',
    { 'sync|sync0()V': { blocks: (vm, descriptor) => forceFile(vm, fileOf(vm, descriptor), true) } },
    failing(asSyncFailure),
  ),
  libraryClass(
    'java/io/FileCleanable',
    { 'static cleanupClose0(IJ)V': { blocks: (vm, fd) => (fd === -1 ? undefined : closeDescriptor(vm, fd)) } },
    failing(asIoException),
  ),
];
