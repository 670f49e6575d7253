import { libraryClass, type Runtime } from '@tazza/runtime';
import { Socket, type SocketOption, StreamSocket } from '../../hosts/index.ts';
import { asSocketException } from '../../java/net/socket-exception.ts';
import { fileAs } from '../../posix/descriptors.ts';
import { failing } from '../../posix/failures.ts';

function getter(option: SocketOption): { throws: (vm: Runtime, fd: number) => number } {
  return { throws: (vm, fd) => fileAs(vm, fd, Socket).getOption(option) };
}

function setter(option: SocketOption): { throws: (vm: Runtime, fd: number, value: number) => void } {
  return { throws: (vm, fd, value) => fileAs(vm, fd, Socket).setOption(option, value) };
}

function peerCredentials(vm: Pick<Runtime, 'state'>, fd: number): bigint {
  const { user, group } = fileAs(vm, fd, StreamSocket).peerCredentials();
  return (BigInt(user) << 32n) | BigInt(group >>> 0);
}

export const socketOptionMethods = libraryClass(
  'jdk/net/LinuxSocketOptions',
  {
    'static keepAliveOptionsSupported0|quickAckSupported0|incomingNapiIdSupported0()Z': { pure: () => true },
    'static getTcpKeepAliveTime0(I)I': getter('TCP_KEEPIDLE'),
    'static setTcpKeepAliveTime0(II)V': setter('TCP_KEEPIDLE'),
    'static getTcpKeepAliveIntvl0(I)I': getter('TCP_KEEPINTVL'),
    'static setTcpKeepAliveIntvl0(II)V': setter('TCP_KEEPINTVL'),
    'static getTcpKeepAliveProbes0(I)I': getter('TCP_KEEPCNT'),
    'static setTcpKeepAliveProbes0(II)V': setter('TCP_KEEPCNT'),
    'static getQuickAck0(I)Z': getter('TCP_QUICKACK'),
    'static setQuickAck0(IZ)V': setter('TCP_QUICKACK'),
    'static getIpDontFragment0(IZ)Z': getter('IP_DONTFRAGMENT'),
    'static setIpDontFragment0(IZZ)V': setter('IP_DONTFRAGMENT'),
    'static getIncomingNapiId0(I)I': getter('SO_INCOMING_NAPI_ID'),
    'static getSoPeerCred0(I)J': { throws: peerCredentials },
  },
  failing(asSocketException),
);
