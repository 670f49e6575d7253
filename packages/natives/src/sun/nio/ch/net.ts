import { JavaError, type Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nothingToDo } from '../../../support/common.ts';
import {
  DatagramSocket,
  type Endpoint,
  Ready,
  Socket,
  type SocketOption,
  StreamSocket,
  SystemError,
} from '../../../hosts/index.ts';
import { decodeName } from '../../../hosts/names.ts';
import { IoStatus, readMethods, withStatus, writeMethods } from './file-dispatcher-impl.ts';
import { completed, Descriptors, fdOf, fileOf } from '../../../posix/descriptors.ts';
import { asIoException, type Methods, translated, translatedAll, type Translation } from '../../../posix/failures.ts';
import { ALWAYS_POLLED, fileAs, POLLNVAL } from './epoll.ts';
import { newByteString } from '../../../posix/text.ts';
import {
  formatAddress,
  networkOf,
  newAddress,
  newSocketAddress,
  parseAddress,
  readAddress,
  usesIpv6,
} from '../../../java/net/addresses.ts';
import { multicastMethods } from './datagram-channel-impl.ts';
import { asSocketException } from '../../../java/net/socket-exception.ts';
import { inheritedChannelMethods } from './inherited-channel.ts';

/** By Linux's level and number. */
const OPTIONS: Readonly<Record<string, SocketOption>> = {
  '1 2': 'SO_REUSEADDR',
  '1 6': 'SO_BROADCAST',
  '1 7': 'SO_SNDBUF',
  '1 8': 'SO_RCVBUF',
  '1 9': 'SO_KEEPALIVE',
  '1 10': 'SO_OOBINLINE',
  '1 13': 'SO_LINGER',
  '1 15': 'SO_REUSEPORT',
  '6 1': 'TCP_NODELAY',
  '0 1': 'IP_TOS',
  '0 33': 'IP_MULTICAST_TTL',
  '0 34': 'IP_MULTICAST_LOOP',
  '41 67': 'IP_TOS',
  '41 18': 'IP_MULTICAST_TTL',
  '41 19': 'IP_MULTICAST_LOOP',
};
const Shut = { Read: 0, Write: 1 } as const;
const LONGEST_UNIX_PATH = 106;

const socketOf = (vm: Runtime, descriptor: number): Socket => fileAs(vm, fdOf(vm, descriptor), Socket);
const streamOf = (vm: Runtime, descriptor: number): StreamSocket => fileAs(vm, fdOf(vm, descriptor), StreamSocket);

function newSocket(vm: Runtime, prefersIpv6: number, isStream: number, reusesAddress: number): number {
  // The library asks for IPv6 only where it has found it.
  const family = prefersIpv6 ? 'IPv6' : 'IPv4';
  const socket = networkOf(vm)[isStream ? 'streamSocket' : 'datagramSocket'](family);
  if (reusesAddress) socket.setOption('SO_REUSEADDR', 1);
  return vm.state(Descriptors).add(socket);
}

function endpointOf(vm: Runtime, { family }: Socket, inetAddress: number, port: number): Endpoint {
  const address = formatAddress(vm, readAddress(vm, inetAddress));
  if (family === 'IPv4' && address.includes(':'))
    throw new JavaError('java/net/SocketException', 'Protocol family unavailable');
  // An IPv6 socket at the wildcard address serves both families.
  return { address: family === 'IPv6' && address === '0.0.0.0' ? '::' : address, port };
}

function unixEndpoint(vm: Runtime, path: number): Endpoint {
  if (vm.objects.length(path) > LONGEST_UNIX_PATH)
    throw new JavaError('java/net/SocketException', 'Unix domain path too long');
  return { address: decodeName(vm.objects.bytes(path)), port: 0 };
}

function* bind(socket: Socket, endpoint: Endpoint): Task {
  yield socket.bind(endpoint);
}

/** The bits among `events` that hold, once one does or the time is up. */
function* poll(vm: Runtime, fd: number, events: number, timeout: number): Task<number> {
  const descriptors = vm.state(Descriptors);
  const ready = (): number => (descriptors.find(fd)?.file.poll() ?? POLLNVAL) & (events | ALWAYS_POLLED | POLLNVAL);
  return yield* descriptors.waitUntil(() => [descriptors.get(fd).file], timeout, ready);
}

function checkConnected(vm: Runtime, fd: number): void {
  const { connectError, remote } = fileAs(vm, fd, StreamSocket);
  if (!remote) throw new SystemError(connectError ?? 'ENOTCONN');
}

function* pollConnect(vm: Runtime, fd: number, timeout: number): Task<boolean> {
  if ((yield* poll(vm, fd, Ready.Out, timeout)) === 0) return false;
  checkConnected(vm, fd);
  return true;
}

export function* connect(vm: Runtime, fd: number, endpoint: Endpoint): Task<number> {
  const socket = fileAs(vm, fd, Socket) as StreamSocket | DatagramSocket;
  yield socket.connect(endpoint);
  if (socket instanceof DatagramSocket) return 1;
  // A Unix socket connects or fails at once.
  if (!vm.state(Descriptors).get(fd).isBlocking && socket.family !== 'Unix') return IoStatus.Unavailable;
  yield* pollConnect(vm, fd, -1);
  return 1;
}

/** `describe` makes the object that tells Java who has connected. */
function* accept(
  vm: Runtime,
  server: number,
  accepted: number,
  out: number,
  describe: (peer: Endpoint) => Task<number> | number,
): Task<number> {
  const descriptors = vm.state(Descriptors);
  const [descriptor, array] = [vm.handle(accepted), vm.handle(out)];
  const take = (file: unknown): number | undefined => {
    if (!(file instanceof StreamSocket)) throw new SystemError('EINVAL');
    // The connection waits, as it does at the system's limit.
    descriptors.checkRoom();
    const socket = file.accept();
    return socket && descriptors.add(socket);
  };
  const fd = yield* completed(descriptors.perform(fdOf(vm, server), take, IoStatus.Unavailable));
  if (fd < 0) return fd;
  vm.objects.set(descriptor.object, 'fd', fd);
  const peer = yield* completed(describe(fileAs(vm, fd, Socket).remote as Endpoint));
  vm.objects.setElement(array.object, 0, peer);
  return 1;
}

function localOf(vm: Runtime, descriptor: number): Endpoint {
  const { local, family } = socketOf(vm, descriptor);
  return local ?? { address: { IPv4: '0.0.0.0', IPv6: '::', Unix: '' }[family], port: 0 };
}

function remoteOf(vm: Runtime, descriptor: number): Endpoint {
  const { remote } = socketOf(vm, descriptor);
  if (!remote) throw new SystemError('ENOTCONN');
  return remote;
}

function optionAt(level: number, name: number): SocketOption {
  const option = OPTIONS[`${level} ${name}`];
  if (!option) throw new SystemError('ENOPROTOOPT');
  return option;
}

function shutDown(vm: Runtime, descriptor: number, how: number): void {
  const socket = fileOf(vm, descriptor);
  if (!(socket instanceof StreamSocket)) return;
  if (how !== Shut.Write) socket.shutDown('read');
  if (how !== Shut.Read) socket.shutDown('write');
}

/** A wait that a signal ends reports nothing ready. */
const quietlyInterrupted: Translation = (code, vm) => (code === 'EINTR' ? 0 : asSocketException(code, vm));

const asReadFailure: Translation = (code, vm) => {
  if (code === 'ECONNRESET') throw new JavaError('sun/net/ConnectionResetException', 'Connection reset');
  return asIoException(code, vm);
};

const refuseSdp = (vm: Runtime): ReturnType<Translation> => asSocketException('EAFNOSUPPORT', vm);

/** The getter and the setter of an option of `jdk.net`. */
function extendedOption(name: string, option: SocketOption): Methods {
  return {
    [`get${name}0`]: (vm: Runtime, fd: number) => fileAs(vm, fd, Socket).getOption(option),
    [`set${name}0`]: (vm: Runtime, fd: number, value: number) => fileAs(vm, fd, Socket).setOption(option, value),
  };
}

export const socketNatives: NativeTable = {
  'sun/nio/ch/Net': {
    initIDs: nothingToDo,
    isIPv6Available0: usesIpv6,
    isReusePortAvailable0: () => true,
    isExclusiveBindAvailable: () => -1,
    shouldShutdownWriteBeforeClose0: () => false,
    shouldSetBothIPv4AndIPv6Options0: () => false,
    canIPv6SocketJoinIPv4Group0: () => true,
    canJoin6WithIPv4Group0: () => false,
    canUseIPv6OptionsWithIPv4LocalAddress0: () => true,
    pollinValue: () => Ready.In,
    polloutValue: () => Ready.Out,
    pollconnValue: () => Ready.Out,
    pollerrValue: () => Ready.Error,
    pollhupValue: () => Ready.HangUp,
    pollnvalValue: () => POLLNVAL,
    // Urgent data never makes a socket poll as ready here, so there is none to discard.
    discardOOB: () => false,
    ...translatedAll(quietlyInterrupted, {
      poll: (vm, descriptor: number, events: number, timeout: bigint) =>
        poll(vm, fdOf(vm, descriptor), events, Number(timeout)),
      pollConnect: (vm, descriptor: number, timeout: bigint) => pollConnect(vm, fdOf(vm, descriptor), Number(timeout)),
    }),
    accept: translated(withStatus(asIoException), (vm, server: number, accepted: number, out: number) =>
      accept(vm, server, accepted, out, (peer) => newSocketAddress(vm, peer)),
    ),
    ...translatedAll(withStatus(asSocketException), {
      ...multicastMethods,
      socket0: newSocket,
      bind0: (vm, descriptor: number, _ipv6: number, _exclusive: number, address: number, port: number) =>
        bind(socketOf(vm, descriptor), endpointOf(vm, socketOf(vm, descriptor), address, port)),
      *listen(vm, descriptor: number, backlog: number) {
        yield streamOf(vm, descriptor).listen(backlog);
      },
      connect0: (vm, _ipv6: number, descriptor: number, address: number, port: number) =>
        connect(vm, fdOf(vm, descriptor), endpointOf(vm, socketOf(vm, descriptor), address, port)),
      shutdown: shutDown,
      localPort: (vm, descriptor: number) => localOf(vm, descriptor).port,
      remotePort: (vm, descriptor: number) => remoteOf(vm, descriptor).port,
      localInetAddress: (vm, descriptor: number) => newAddress(vm, parseAddress(vm, localOf(vm, descriptor).address)),
      remoteInetAddress: (vm, descriptor: number) => newAddress(vm, parseAddress(vm, remoteOf(vm, descriptor).address)),
      getIntOption0: (vm, descriptor: number, _converts: number, level: number, name: number) =>
        socketOf(vm, descriptor).getOption(optionAt(level, name)),
      setIntOption0: (vm, descriptor: number, _converts: number, level: number, name: number, value: number) =>
        socketOf(vm, descriptor).setOption(optionAt(level, name), value),
      available: (vm, descriptor: number) => fileOf(vm, descriptor).available(),
      sendOOB: (vm, descriptor: number, byte: number) => (streamOf(vm, descriptor).sendUrgent(byte), 1),
    }),
  },
  'sun/nio/ch/SocketDispatcher': {
    ...translatedAll(withStatus(asReadFailure), readMethods),
    ...translatedAll(withStatus(asIoException), writeMethods),
  },
  'sun/nio/ch/UnixAsynchronousSocketChannelImpl': { checkConnect: translated(asSocketException, checkConnected) },
  'sun/nio/ch/UnixDomainSockets': translatedAll(withStatus(asSocketException), {
    init: () => true,
    socket0: (vm) => vm.state(Descriptors).add(networkOf(vm).streamSocket('Unix')),
    bind0: (vm, descriptor: number, path: number) => bind(socketOf(vm, descriptor), unixEndpoint(vm, path)),
    connect0: (vm, descriptor: number, path: number) => connect(vm, fdOf(vm, descriptor), unixEndpoint(vm, path)),
    accept0: (vm, server: number, accepted: number, out: number) =>
      accept(vm, server, accepted, out, (peer) => newByteString(vm, peer.address)),
    localAddress0: (vm, descriptor: number) => newByteString(vm, localOf(vm, descriptor).address),
  }),
  'sun/nio/ch/InheritedChannel': translatedAll(asIoException, inheritedChannelMethods),
  // As on a kernel without the Sockets Direct Protocol.
  'sun/net/sdp/SdpSupport': { create0: refuseSdp, convert0: refuseSdp },
  'jdk/net/LinuxSocketOptions': translatedAll(asSocketException, {
    ...extendedOption('TcpKeepAliveTime', 'TCP_KEEPIDLE'),
    ...extendedOption('TcpKeepAliveIntvl', 'TCP_KEEPINTVL'),
    ...extendedOption('TcpKeepAliveProbes', 'TCP_KEEPCNT'),
    ...extendedOption('QuickAck', 'TCP_QUICKACK'),
    ...extendedOption('IpDontFragment', 'IP_DONTFRAGMENT'),
    keepAliveOptionsSupported0: () => true,
    quickAckSupported0: () => true,
    incomingNapiIdSupported0: () => true,
    getIncomingNapiId0: (vm, fd: number) => fileAs(vm, fd, Socket).getOption('SO_INCOMING_NAPI_ID'),
    getSoPeerCred0(vm, fd: number) {
      const { user, group } = fileAs(vm, fd, StreamSocket).peerCredentials();
      return (BigInt(user) << 32n) | BigInt(group >>> 0);
    },
  }),
};
