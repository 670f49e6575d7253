// `System.inheritedChannel`: the socket that inetd or systemd gives a service as its standard input.
import type { Runtime } from '@tazza/runtime';
import { nothingToDo } from '../../../support/common.ts';
import { DatagramSocket, type Endpoint, Host, Socket, StreamSocket } from '../../../hosts/index.ts';
import { Descriptors, fileAt } from '../../../posix/descriptors.ts';
import type { Methods } from '../../../posix/failures.ts';
import { filesOf } from '../../../java/io/unix-file-system.ts';
import { fileAs } from './epoll.ts';
import { newByteString } from '../../../posix/text.ts';
import { newAddress, parseAddress } from '../../../java/net/addresses.ts';

/** The library's own numbers. */
const FAMILIES = { IPv4: 1, IPv6: 2, Unix: 3 } as const;
const Type = { Unknown: -1, Stream: 1, Datagram: 2 } as const;

const peerAt = (vm: Runtime, fd: number): Endpoint | undefined => fileAs(vm, fd, Socket).remote;

export const inheritedChannelMethods: Methods = {
  initIDs: nothingToDo,
  dup(vm, fd: number) {
    const socket = vm.provided(Host).inheritedSocket();
    return socket ? vm.state(Descriptors).add(socket) : vm.state(Descriptors).duplicate(fd);
  },
  dup2: (vm, fd: number, target: number) => vm.state(Descriptors).duplicateTo(fd, target),
  open0: (vm, path: number) =>
    vm.state(Descriptors).add(filesOf(vm).open(vm.strings.read(path), { read: true, write: true })),
  close0: (vm, fd: number) => vm.state(Descriptors).close(fd),
  soType0(vm, fd: number) {
    const file = fileAt(vm, fd);
    return file instanceof StreamSocket ? Type.Stream : file instanceof DatagramSocket ? Type.Datagram : Type.Unknown;
  },
  addressFamily: (vm, fd: number) => FAMILIES[fileAs(vm, fd, Socket).family],
  isConnected: (vm, fd: number) => peerAt(vm, fd) !== undefined,
  inetPeerAddress0(vm, fd: number) {
    const peer = peerAt(vm, fd);
    return peer ? newAddress(vm, parseAddress(vm, peer.address)) : 0;
  },
  unixPeerAddress0: (vm, fd: number) => newByteString(vm, peerAt(vm, fd)?.address ?? ''),
  peerPort0: (vm, fd: number) => peerAt(vm, fd)?.port ?? -1,
};
