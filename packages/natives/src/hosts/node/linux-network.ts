import fs from 'node:fs';
import { attempt } from '../errors.ts';
import type { DatagramSocket, Family, NetworkInterface, Socket, StreamSocket } from '../index.ts';
import { LinuxDatagramSocket } from './linux-datagram-socket.ts';
import { LinuxStreamSocket } from './linux-stream-socket.ts';
import { describeInterface, NodeNetwork } from './network.ts';
import { AddressBuffer } from './socket-address.ts';
import { Level, SocketDescriptor, SocketType } from './socket-descriptor.ts';

const [SO_TYPE, SO_ACCEPTCONN] = [3, 30];
const Icmp = { IPv4: 1, IPv6: 58 } as const;
const Request = { List: 0x8912, Flags: 0x8913, Mask: 0x891b, Mtu: 0x8921, Hardware: 0x8927, Index: 0x8933 } as const;
/** `struct ifreq`: a name, then what was asked for. */
const Ifreq = { value: 16, hardware: 18, address: 20, SIZE: 40 } as const;

type Binding = NetworkInterface['addresses'][number];

/** The network by Linux's own calls. */
export class LinuxNetwork extends NodeNetwork {
  override streamSocket(family: Family): StreamSocket {
    const { resources } = this;
    return new LinuxStreamSocket(resources, SocketDescriptor.open(resources, family, SocketType.Stream), family);
  }

  override datagramSocket(family: Family): DatagramSocket {
    const { resources } = this;
    return new LinuxDatagramSocket(resources, SocketDescriptor.open(resources, family, SocketType.Datagram), family);
  }

  icmpSocket(family: 'IPv4' | 'IPv6'): DatagramSocket {
    const fd = SocketDescriptor.open(this.resources, family, SocketType.Raw, Icmp[family]);
    return new LinuxDatagramSocket(this.resources, fd, family);
  }

  /** Standard input, if that is a socket. */
  inheritedSocket(): Socket | undefined {
    const { resources } = this;
    const { linux } = resources.poller;
    const [local, peer] = [new AddressBuffer(), new AddressBuffer()];
    const family = linux.attempt('getsockname', 0, local.bytes, local.length) === 0 && local.family;
    if (!family) return undefined;
    const [type, listens] = [SO_TYPE, SO_ACCEPTCONN].map((name) => {
      const value = new Int32Array(1);
      linux.call('getsockopt', 0, Level.Socket, name, value, Int32Array.of(value.byteLength));
      return value[0];
    });
    if (type === SocketType.Datagram && family !== 'Unix')
      return new LinuxDatagramSocket(resources, linux.duplicate(0), family);
    if (type !== SocketType.Stream) return undefined;
    // Other calls can refuse to wait without a change that the parent would see.
    if (listens) linux.setBlocking(0, false);
    const isConnected = linux.attempt('getpeername', 0, peer.bytes, peer.length) === 0;
    return new LinuxStreamSocket(resources, linux.duplicate(0), family, isConnected ? peer.endpoint : undefined);
  }

  /** netdevice(7). Node leaves out those that are down or have no carrier, such as an idle bridge. */
  override interfaces(): NetworkInterface[] {
    const { linux } = this.resources.poller;
    const fd = SocketDescriptor.open(this.resources, 'IPv4', SocketType.Datagram);
    const ask = (name: string, request: number): Buffer => {
      const ifreq = Buffer.concat([Buffer.from(name)], Ifreq.SIZE);
      linux.attempt('ioctl', fd, request, 'void *', ifreq);
      return ifreq;
    };
    try {
      const bindings = new Map<string, Binding[]>();
      const add = (name: string, binding: Binding): unknown =>
        bindings.set(name, [...(bindings.get(name) ?? []), binding]);
      for (const ifreq of this.listIpv4(fd)) {
        const label = ifreq.toString('utf8', 0, ifreq.indexOf(0));
        // With the address given, this is its own mask and not that of the interface's first.
        const address = ifreq.subarray(Ifreq.address, Ifreq.address + 4).join('.');
        linux.attempt('ioctl', fd, Request.Mask, 'void *', ifreq);
        add(label.split(':')[0], { address, prefixLength: Math.clz32(~ifreq.readUInt32BE(Ifreq.address)) });
      }
      for (const line of attempt(() => fs.readFileSync('/proc/net/if_inet6', 'utf8').split('\n').slice(0, -1)) ?? []) {
        const [digits, , prefix, , , name] = line.split(/\s+/);
        add(name, { address: digits.replace(/.{4}\B/g, '$&:'), prefixLength: parseInt(prefix, 16) });
      }
      return Array.from(bindings, ([name, addresses]) => {
        const [index, flags, mtu] = [Request.Index, Request.Flags, Request.Mtu].map((request) =>
          ask(name, request).readInt32LE(Ifreq.value),
        );
        const hardware = ask(name, Request.Hardware).subarray(Ifreq.hardware, Ifreq.hardware + 6);
        return describeInterface({ name, index, mtu, addresses }, flags, hardware);
      });
    } finally {
      fs.closeSync(fd);
    }
  }

  private listIpv4(fd: number): Buffer[] {
    const { linux } = this.resources.poller;
    // `struct ifconf`: a length and a pointer. With no pointer it gets the length that is needed.
    const ifconf = new BigUint64Array(2);
    linux.call('ioctl', fd, Request.List, 'void *', ifconf);
    const list = Buffer.from(new ArrayBuffer(Number(ifconf[0])));
    ifconf[1] = linux.addressOf(list);
    linux.call('ioctl', fd, Request.List, 'void *', ifconf);
    return Array.from({ length: Number(ifconf[0]) / Ifreq.SIZE }, (_, i) =>
      list.subarray(i * Ifreq.SIZE, (i + 1) * Ifreq.SIZE),
    );
  }
}
