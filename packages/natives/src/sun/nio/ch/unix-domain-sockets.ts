import type { ObjectReference } from '@tazza/heap-gc';
import { JavaError } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';
import type { Endpoint } from '../../../hosts/index.ts';
import { decodeName } from '../../../hosts/names.ts';
import { fdOf } from '../../../java/io/file-descriptor.ts';
import { networkOf } from '../../../java/net/addresses.ts';
import { asSocketException } from '../../../java/net/socket-exception.ts';
import { Descriptors } from '../../../posix/descriptors.ts';
import { failing } from '../../../posix/failures.ts';
import { newByteString } from '../../../posix/text.ts';
import { withStatus } from './io-status.ts';
import { accept, bind, connect, localOf, socketOf } from './sockets.ts';

const LONGEST_UNIX_PATH = 106;

function unixEndpoint(vm: Pick<Runtime, 'objects'>, path: ObjectReference): Endpoint {
  if (vm.objects.length(path) > LONGEST_UNIX_PATH)
    throw new JavaError('java/net/SocketException', 'Unix domain path too long');
  return { address: decodeName(vm.objects.bytes(path)), port: 0 };
}

export const unixDomainSocketMethods = libraryClass(
  'sun/nio/ch/UnixDomainSockets',
  {
    'static init()Z': { pure: () => true },
    'static socket0()I': { throws: (vm) => vm.state(Descriptors).add(networkOf(vm).streamSocket('Unix')) },
    'static bind0(Ljava/io/FileDescriptor;[B)V': {
      blocks: (vm, descriptor, path) => bind(socketOf(vm, descriptor), unixEndpoint(vm, path)),
    },
    'static connect0(Ljava/io/FileDescriptor;[B)I': {
      blocks: (vm, descriptor, path) => connect(vm, fdOf(vm, descriptor), unixEndpoint(vm, path)),
    },
    'static accept0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/lang/Object;)I': {
      blocks: (vm, server, accepted, out) =>
        accept(vm, server, accepted, out, (peer) => newByteString(vm, peer.address)),
    },
    'static localAddress0(Ljava/io/FileDescriptor;)[B': {
      throws: (vm, descriptor) => newByteString(vm, localOf(vm, descriptor).address),
    },
  },
  failing(withStatus(asSocketException)),
);
