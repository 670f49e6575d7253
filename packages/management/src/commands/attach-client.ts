// The tool's side of attaching. The JDK's C would wait for the answer on the thread that must give it, in a VM that
// attaches to itself.
import type { ObjectReference } from '@tazza/heap-gc';
import { JavaError } from '@tazza/loader';
import {
  asIoException,
  connect,
  describeError,
  Descriptors,
  failing,
  Host,
  ioError,
  networkOf,
  readSome,
  SystemError,
  type Translation,
  writeFully,
} from '@tazza/natives';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { AttachServices } from './attach-services.ts';

/** What the group and others may not do with the socket: read or write. */
const SHARED_ACCESS = 0o066;

function checkPermissions(vm: Runtime, name: ObjectReference): void {
  const host = vm.provided(Host);
  const path = vm.strings.read(name);
  const status = host.files.status(path, true);
  if (!status) throw new SystemError('ENOENT');
  const { effectiveUser: user, effectiveGroup: group } = host.identity();
  const refuse = (reason: string): never => {
    throw ioError(`well-known file ${path} is not secure: ${reason}`);
  };
  if (user !== 0 && Number(status.uid) !== user) refuse(`its owner is ${status.uid}, and the current user ${user}`);
  if (user !== 0 && Number(status.gid) !== group) refuse(`its group is ${status.gid}, and the current one ${group}`);
  if (Number(status.mode) & SHARED_ACCESS) refuse('others than its owner can read or write it');
}

function sendQuitTo(vm: Runtime, pid: number): void {
  const host = vm.provided(Host);
  // Nothing would handle the signal, which would end the program that the VM is part of.
  if (pid === host.identity().pid && !vm.state(AttachServices).startAgent)
    throw ioError('an embedded VM cannot be attached to');
  host.processes().kill(pid, 'SIGQUIT');
}

const asConnectFailure: Translation = (code) => {
  throw code === 'ENOENT' ? new JavaError('java/io/FileNotFoundException') : ioError(describeError(code));
};

/** The array may move while the thread waits. */
function viewOf(
  vm: Pick<Runtime, 'handle' | 'objects'>,
  array: ObjectReference,
  offset: number,
  length: number,
): () => Uint8Array {
  const handle = vm.handle(array);
  return () => vm.objects.bytes(handle.object, offset, length);
}

export const attachClientMethods = [
  libraryClass(
    'sun/tools/attach/VirtualMachineImpl',
    {
      'static connect(ILjava/lang/String;)V': {
        blocks: (vm, fd, path) => connect(vm, fd, { address: vm.strings.read(path), port: 0 }),
      },
    },
    failing(asConnectFailure),
  ),
  libraryClass(
    'sun/tools/attach/VirtualMachineImpl',
    {
      'static checkPermissions(Ljava/lang/String;)V': { throws: checkPermissions },
      'static sendQuitTo(I)V': { throws: sendQuitTo },
      'static socket()I': { throws: (vm) => vm.state(Descriptors).add(networkOf(vm).streamSocket('Unix')) },
      'static close(I)V': { throws: (vm, fd) => vm.state(Descriptors).close(fd) },
      'static read(I[BII)I': {
        blocks: (vm, fd, array, offset, length) => readSome(vm, fd, length, viewOf(vm, array, offset, length)),
      },
      'static write(I[BII)V': {
        blocks: (vm, fd, array, offset, length) => writeFully(vm, fd, length, viewOf(vm, array, offset, length)),
      },
    },
    failing(asIoException),
  ),
];
