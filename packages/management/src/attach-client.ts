// The tool's side of attaching. The JDK's C would wait for the answer on the thread that must give it, in a VM that
// attaches to itself.
import { JavaError } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import {
  asIoException,
  connect,
  describeError,
  Descriptors,
  Host,
  ioError,
  networkOf,
  readSome,
  SystemError,
  translated,
  translatedAll,
  type Translation,
  writeFully,
} from '@tazza/natives';

/** What the group and others may not do with the socket: read or write. */
const SHARED_ACCESS = 0o066;

function checkPermissions(vm: Runtime, name: number): void {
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

const asConnectFailure: Translation = (code) => {
  throw code === 'ENOENT' ? new JavaError('java/io/FileNotFoundException') : ioError(describeError(code));
};

/** A native that moves part of an array, which may itself move while the thread waits. */
function moving(move: typeof readSome) {
  return (vm: Runtime, fd: number, array: number, offset: number, length: number) => {
    const handle = vm.handle(array);
    return move(vm, fd, length, () => vm.objects.bytes(handle.object, offset, length));
  };
}

export const attachClientNatives: NativeTable = {
  'sun/tools/attach/VirtualMachineImpl': {
    connect: translated(asConnectFailure, (vm, fd: number, path: number) =>
      connect(vm, fd, { address: vm.strings.read(path), port: 0 }),
    ),
    ...translatedAll(asIoException, {
      checkPermissions,
      sendQuitTo: (vm, pid: number) => vm.provided(Host).processes().kill(pid, 'SIGQUIT'),
      socket: (vm) => vm.state(Descriptors).add(networkOf(vm).streamSocket('Unix')),
      close: (vm, fd: number) => vm.state(Descriptors).close(fd),
      read: moving(readSome),
      write: moving(writeFully),
    }),
  },
};
