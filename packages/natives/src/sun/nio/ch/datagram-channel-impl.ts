import { JavaError, type Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { rawBytes } from '../../../support/raw-memory.ts';
import { codeOf } from '../../../hosts/errors.ts';
import {
  type Datagram,
  DatagramSocket,
  type Endpoint,
  type Membership,
  type OpenFile,
  SystemError,
} from '../../../hosts/index.ts';
import { closeMethods, gather, IoStatus, vectors, withStatus } from './file-dispatcher-impl.ts';
import { Descriptors, fdOf } from '../../../posix/descriptors.ts';
import { type Methods, translatedAll, type Translation } from '../../../posix/failures.ts';
import { fileAs } from './epoll.ts';
import {
  type Address,
  addressFromArray,
  addressFromInt,
  formatAddress,
  interfacesOf,
  parseAddress,
} from '../../../java/net/addresses.ts';
import { asSocketException } from '../../../java/net/socket-exception.ts';

const AF_INET = 2;
const AF_INET6 = 10;
/** `struct sockaddr_in` and `struct sockaddr_in6` */
const Layout = { family: 0, port: 2, address4: 4, flow: 4, address6: 8, scope: 24, SIZE4: 16, SIZE6: 28 } as const;

function socketOf(vm: Runtime, descriptor: number): DatagramSocket {
  return fileAs(vm, fdOf(vm, descriptor), DatagramSocket);
}

function structureAt(vm: Runtime, address: bigint): [Uint8Array, DataView] {
  const bytes = rawBytes(vm, address, Layout.SIZE6);
  return [bytes, new DataView(bytes.buffer, bytes.byteOffset)];
}

function readEndpoint(vm: Runtime, at: bigint): Endpoint {
  const [bytes, view] = structureAt(vm, at);
  const address: Address =
    view.getUint16(Layout.family, true) === AF_INET
      ? addressFromInt(view.getInt32(Layout.address4))
      : { bytes: bytes.subarray(Layout.address6, Layout.scope), scope: view.getInt32(Layout.scope, true) };
  const port = view.getUint16(Layout.port);
  if (port === 0) throw new SystemError('EINVAL');
  return { address: formatAddress(vm, address), port };
}

function writeEndpoint(vm: Runtime, at: bigint, endpoint: Endpoint): void {
  const [bytes, view] = structureAt(vm, at);
  const address = parseAddress(vm, endpoint.address);
  const isIpv4 = address.bytes.length === 4;
  bytes.fill(0).set(address.bytes, isIpv4 ? Layout.address4 : Layout.address6);
  view.setUint16(Layout.family, isIpv4 ? AF_INET : AF_INET6, true);
  view.setUint16(Layout.port, endpoint.port);
  view.setInt32(Layout.scope, address.scope, true);
}

/** Linux still reports a refusal that came while the socket was connected. */
function nextDatagram(socket: DatagramSocket): Datagram | undefined {
  try {
    return socket.receive();
  } catch (error) {
    if (codeOf(error) !== 'ECONNREFUSED' || socket.remote) throw error;
    return socket.receive();
  }
}

/** What does not fit in the buffers is lost. */
function receive(
  vm: Runtime,
  descriptor: number,
  buffers: Uint8Array[],
  onArrival?: (datagram: Datagram) => void,
): number | Task<number> {
  const take = (file: OpenFile): number | undefined => {
    if (!(file instanceof DatagramSocket)) return IoStatus.Interrupted;
    const datagram = nextDatagram(file);
    if (!datagram) return undefined;
    onArrival?.(datagram);
    const taken = buffers.reduce((count, buffer) => {
      const part = datagram.bytes.subarray(count, count + buffer.length);
      buffer.set(part);
      return count + part.length;
    }, 0);
    // As on HotSpot, an empty datagram looks like the end to `read`, though not to `receive`.
    return taken === 0 && !onArrival ? IoStatus.End : taken;
  };
  return vm.state(Descriptors).perform(fdOf(vm, descriptor), take, IoStatus.Unavailable);
}

function* send(vm: Runtime, descriptor: number, bytes: Uint8Array, to?: Endpoint): Task<number> {
  yield socketOf(vm, descriptor).send(bytes, to);
  return bytes.length;
}

/** The interface that each socket has been told to send through: its address, and its index. */
class MulticastChoices {
  readonly addresses = new WeakMap<OpenFile, number>();
  readonly indexes = new WeakMap<OpenFile, number>();
}

function interfaceAt(vm: Runtime, index: number): string | undefined {
  const name = interfacesOf(vm).find((candidate) => candidate.index === index)?.name;
  return name === undefined ? undefined : `::%${name}`;
}

function membership4(vm: Runtime, addresses: number[]): Membership {
  const [group, on, source] = addresses.map((value) =>
    value === 0 ? undefined : formatAddress(vm, addressFromInt(value)),
  );
  return { group: group as string, on, source };
}

function membership6(vm: Runtime, [groupBytes, index, sourceBytes]: number[]): Membership {
  const group = formatAddress(vm, addressFromArray(vm, groupBytes));
  const source = sourceBytes === 0 ? undefined : formatAddress(vm, addressFromArray(vm, sourceBytes));
  return { group, on: interfaceAt(vm, index), source };
}

/** The natives that join and block, for one version of IP. */
function membershipMethods(version: 4 | 6, read: typeof membership4): Methods {
  // The library turns that status into the `UnsupportedOperationException` that `MembershipKey.block` allows.
  const unsupported: Translation = (code, vm) =>
    code === 'ENOPROTOOPT' ? IoStatus.Unavailable : asSocketException(code, vm);
  return translatedAll(unsupported, {
    [`joinOrDrop${version}`]: (vm: Runtime, joins: number, descriptor: number, ...rest: number[]) => (
      socketOf(vm, descriptor).setMembership(read(vm, rest), joins !== 0),
      0
    ),
    [`blockOrUnblock${version}`]: (vm: Runtime, blocks: number, descriptor: number, ...rest: number[]) => (
      socketOf(vm, descriptor).setBlocked(read(vm, rest), blocks !== 0),
      0
    ),
  });
}

export const multicastMethods: Methods = {
  ...membershipMethods(4, membership4),
  ...membershipMethods(6, membership6),
  setInterface4(vm, descriptor: number, address: number) {
    socketOf(vm, descriptor).setMulticastInterface(formatAddress(vm, addressFromInt(address)));
    vm.state(MulticastChoices).addresses.set(socketOf(vm, descriptor), address);
  },
  setInterface6(vm, descriptor: number, index: number) {
    socketOf(vm, descriptor).setMulticastInterface(interfaceAt(vm, index) ?? '::');
    vm.state(MulticastChoices).indexes.set(socketOf(vm, descriptor), index);
  },
  getInterface4: (vm, descriptor: number) => vm.state(MulticastChoices).addresses.get(socketOf(vm, descriptor)) ?? 0,
  getInterface6: (vm, descriptor: number) => vm.state(MulticastChoices).indexes.get(socketOf(vm, descriptor)) ?? 0,
};

const asDatagramFailure: Translation = (code, vm) => {
  if (code === 'ECONNREFUSED') throw new JavaError('java/net/PortUnreachableException');
  return withStatus(asSocketException)(code, vm);
};

export const datagramNatives: NativeTable = {
  'sun/nio/ch/NativeSocketAddress': {
    AFINET: () => AF_INET,
    AFINET6: () => AF_INET6,
    sizeofSockAddr4: () => Layout.SIZE4,
    sizeofSockAddr6: () => Layout.SIZE6,
    sizeofFamily: () => 2,
    offsetFamily: () => Layout.family,
    offsetSin4Port: () => Layout.port,
    offsetSin4Addr: () => Layout.address4,
    offsetSin6Port: () => Layout.port,
    offsetSin6Addr: () => Layout.address6,
    offsetSin6ScopeId: () => Layout.scope,
    offsetSin6FlowInfo: () => Layout.flow,
  },
  'sun/nio/ch/DatagramChannelImpl': translatedAll(asDatagramFailure, {
    *disconnect0(vm, descriptor: number) {
      yield socketOf(vm, descriptor).connect(undefined);
    },
    receive0: (vm, descriptor: number, address: bigint, length: number, sender: bigint) =>
      receive(vm, descriptor, [rawBytes(vm, address, length)], ({ from }) => writeEndpoint(vm, sender, from)),
    send0: (vm, descriptor: number, address: bigint, length: number, target: bigint) =>
      send(vm, descriptor, rawBytes(vm, address, length), readEndpoint(vm, target)),
  }),
  'sun/nio/ch/DatagramDispatcher': translatedAll(asDatagramFailure, {
    dup0: closeMethods.dup0,
    read0: (vm, descriptor: number, address: bigint, length: number) =>
      receive(vm, descriptor, [rawBytes(vm, address, length)]),
    readv0: (vm, descriptor: number, address: bigint, count: number) =>
      receive(vm, descriptor, vectors(vm, address, count)),
    write0: (vm, descriptor: number, address: bigint, length: number) =>
      send(vm, descriptor, rawBytes(vm, address, length)),
    writev0: (vm, descriptor: number, address: bigint, count: number) =>
      send(vm, descriptor, gather(vectors(vm, address, count))),
  }),
};
