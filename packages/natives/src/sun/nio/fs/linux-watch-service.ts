import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { Host, OpenFile, Ready, SystemError } from '../../../hosts/index.ts';
import { Descriptors, fileAs, fileAt } from '../../../posix/descriptors.ts';
import { failing } from '../../../posix/failures.ts';
import { filesOf } from '../../../posix/files.ts';
import { Inotify, InotifyEvent } from '../../../posix/inotify.ts';
import { newPipe } from '../../../posix/pipes.ts';
import { onPath } from '../../../posix/slow-calls.ts';
import { readCString } from '../../../posix/text.ts';
import { newInts } from '../../../support/arrays.ts';
import { asUnixException } from './unix-exception.ts';

function* addWatch(vm: Runtime, fd: number, address: bigint, mask: number): Task<number> {
  const path = readCString(vm, address);
  const status = yield* onPath(vm, 'status', path, true);
  if (!status) throw new SystemError('ENOENT');
  return fileAs(vm, fd, Inotify).add(filesOf(vm), path, status, mask);
}

function poll(vm: Runtime, ...fds: number[]): Task<number> {
  const files = (): OpenFile[] => fds.map((fd) => fileAt(vm, fd));
  return vm.state(Descriptors).waitUntil(files, -1, () => files().filter((file) => file.poll() & Ready.In).length);
}

function socketPair(vm: Pick<Runtime, 'objects' | 'state'>, fds: ObjectReference): void {
  const descriptors = vm.state(Descriptors);
  descriptors.checkRoom(2);
  vm.objects.ints(fds).set(newPipe().map((end) => descriptors.add(end)));
}

export const watchServiceMethods = libraryClass(
  'sun/nio/fs/LinuxWatchService',
  {
    'static eventSize()I': { pure: () => InotifyEvent.name },
    'static eventOffsets()[I': { allocates: (vm) => newInts(vm, Object.values(InotifyEvent)) },
    'static inotifyInit()I': {
      callsJava: (vm) => vm.state(Descriptors).add(new Inotify(vm.provided(Host).memoryQuota)),
    },
    'static inotifyAddWatch(IJI)I': { blocks: addWatch },
    'static inotifyRmWatch(II)V': { callsJava: (vm, fd, id) => fileAs(vm, fd, Inotify).remove(id) },
    'static configureBlocking(IZ)V': {
      callsJava: (vm, fd, isBlocking) => void (vm.state(Descriptors).get(fd).isBlocking = isBlocking !== 0),
    },
    'static socketpair([I)V': { callsJava: socketPair },
    'static poll(II)I': { blocks: poll },
  },
  failing(asUnixException),
);
