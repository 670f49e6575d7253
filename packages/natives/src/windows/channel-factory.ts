// Channels are Linux's classes, which take a descriptor. So where Windows' classes hold a file's handle, it is that.
import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { SystemError } from '../hosts/index.ts';
import { fdOf } from '../java/io/file-descriptor.ts';
import { Descriptors } from '../posix/descriptors.ts';
import { failing } from '../posix/failures.ts';
import { onPath } from '../posix/slow-calls.ts';
import { openFile } from '../posix/transfers.ts';
import { asWindowsException, throwWindowsException } from './errors.ts';
import { attempting, isLink, refuseDirectory } from './files.ts';
import { hostPath, NULL_DEVICE } from './paths.ts';
import { listSetter } from './security.ts';

const HANDLE_IS_DESCRIPTOR = "a file's handle is its descriptor";
const FLAGS = [
  ...['read', 'write', 'append', 'truncateExisting', 'create', 'createNew', 'deleteOnClose', 'sync', 'dsync'],
  ...['shareRead', 'shareWrite', 'shareDelete', 'noFollowLinks'],
] as const;

function* open(vm: Runtime, name: ObjectReference, object: ObjectReference, security: bigint): Task<ObjectReference> {
  const { objects } = vm;
  const path = hostPath(vm.strings.read(name));
  const flags = Object.fromEntries(FLAGS.map((flag) => [flag, Boolean(objects.get(object, flag))]));
  const { read, write, append } = flags;
  if (!flags.shareRead || !flags.shareWrite || !flags.shareDelete) throw new SystemError('ENOTSUP');
  const setList = listSetter(vm, security);
  const exclusive = write && flags.createNew;
  if (!exclusive && (flags.noFollowLinks || flags.deleteOnClose) && isLink(yield* onPath(vm, 'status', path, false))) {
    yield* throwWindowsException(vm, 'File is symbolic link');
  }
  const create = exclusive || (write && flags.create);
  const truncate = write && flags.truncateExisting && !exclusive;
  // Node empties a file only if it may also make one.
  if (truncate && !create && path !== NULL_DEVICE) yield* onPath(vm, 'access', path, 0);
  const sync = flags.sync ? 'all' : flags.dsync ? 'data' : undefined;
  const isNew = setList && create && !(yield* onPath(vm, 'status', path, true));
  const file = yield* openFile(vm, path, {
    read,
    write,
    append,
    create: create || truncate,
    exclusive,
    truncate,
    sync,
  });
  try {
    if (isNew) setList(path);
  } catch (error) {
    file.close();
    throw error;
  }
  const fd = vm.state(Descriptors).add(refuseDirectory(file));
  if (flags.deleteOnClose) yield* attempting(onPath(vm, 'unlink', path));

  const descriptor = vm.handle(yield* vm.construct(vm.classes.boot('java/io/FileDescriptor'), '()V'));
  objects.set(descriptor.object, 'fd', fd);
  objects.set(descriptor.object, 'append', append);
  return descriptor.object;
}

export const channelFactoryMethods = [
  libraryClass(
    'sun/nio/fs/WindowsChannelFactory',
    {
      'static open(Ljava/lang/String;Lsun/nio/fs/WindowsChannelFactory$Flags;J)Ljava/io/FileDescriptor;': {
        reason: 'a host must know that a file is for appending when it opens it',
        blocks: open,
      },
    },
    failing(asWindowsException),
  ),
  libraryClass('sun/nio/ch/WindowsAsynchronousFileChannelImpl', {
    'static open(Ljava/io/FileDescriptor;Ljava/lang/String;ZZLsun/nio/ch/ThreadPool;)Ljava/nio/channels/AsynchronousFileChannel;':
      {
        reason: 'a host has no overlapped transfers',
        *callsJava(vm, descriptor, path, reads, writes, pool) {
          const method = vm.method('sun/nio/ch/SimpleAsynchronousFileChannelImpl', 'open');
          const kept = [descriptor, path, pool].map((object) => vm.handle(object));
          yield* vm.initialize(method.holder);
          return (yield* vm.call(
            method,
            kept[0].object,
            kept[1].object,
            reads,
            writes,
            kept[2].object,
          )) as ObjectReference;
        },
      },
  }),
  // The `JavaIOFileDescriptorAccess`.
  libraryClass('java/io/FileDescriptor$1', {
    'getHandle(Ljava/io/FileDescriptor;)J': {
      reason: HANDLE_IS_DESCRIPTOR,
      throws: (vm, _, object) => fdOf(vm, object),
    },
    'setHandle(Ljava/io/FileDescriptor;J)V': {
      reason: HANDLE_IS_DESCRIPTOR,
      writes: (vm, _, object, handle) => vm.objects.set(object, 'fd', Number(handle)),
    },
  }),
];
