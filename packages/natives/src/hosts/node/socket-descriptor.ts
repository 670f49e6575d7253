import fs from 'node:fs';
import { type Endpoint, type Family, Ready, type SocketOption, SystemError } from '../index.ts';
import { type Linux, O_CLOEXEC } from './linux.ts';
import { Readiness } from './poller.ts';
import type { Resources } from './resources.ts';
import { AddressBuffer, DOMAINS, encodeEndpoint } from './socket-address.ts';

export const Level = { Ip: 0, Socket: 1, Tcp: 6, Ipv6: 41 } as const;
export const SocketType = { Stream: 1, Datagram: 2, Raw: 3 } as const;
/** With these, a new socket never waits and reaches no child. */
export const SOCKET_FLAGS = fs.constants.O_NONBLOCK | O_CLOEXEC;
const IPV6_V6ONLY = 26;
const PMTUDISC_DO = 2;
/** HotSpot's floor. */
const SMALLEST_RECEIVE_BUFFER = 1024;

/** Each option's level and number. An IPv6 socket also carries IPv4, so it sets both numbers of an option of IP. */
export const OPTION_NUMBERS: Readonly<Record<SocketOption, readonly [level: number, name: number, ipv6?: number]>> = {
  SO_REUSEADDR: [Level.Socket, 2],
  SO_BROADCAST: [Level.Socket, 6],
  SO_SNDBUF: [Level.Socket, 7],
  SO_RCVBUF: [Level.Socket, 8],
  SO_KEEPALIVE: [Level.Socket, 9],
  SO_OOBINLINE: [Level.Socket, 10],
  SO_LINGER: [Level.Socket, 13],
  SO_REUSEPORT: [Level.Socket, 15],
  SO_INCOMING_NAPI_ID: [Level.Socket, 56],
  TCP_NODELAY: [Level.Tcp, 1],
  TCP_KEEPIDLE: [Level.Tcp, 4],
  TCP_KEEPINTVL: [Level.Tcp, 5],
  TCP_KEEPCNT: [Level.Tcp, 6],
  TCP_QUICKACK: [Level.Tcp, 12],
  IP_TOS: [Level.Ip, 1, 67],
  IP_DONTFRAGMENT: [Level.Ip, 10, 23],
  IP_MULTICAST_TTL: [Level.Ip, 33, 18],
  IP_MULTICAST_LOOP: [Level.Ip, 34, 19],
};

/** What Linux's sockets of every type have in common. Nothing is buffered outside the kernel. */
export class SocketDescriptor {
  readonly linux: Linux;
  readonly family: Family;
  private readonly readiness: Readiness;
  private number: number | undefined;
  private linger = -1;
  private isServing = false;

  static open(resources: Resources, family: Family, type: number, protocol = 0): number {
    // At the limit of descriptors it would be too late to make the poller.
    const { linux } = resources.poller;
    const fd = linux.register(linux.call('socket', DOMAINS[family], type | SOCKET_FLAGS, protocol));
    if (family === 'IPv6') linux.attempt('setsockopt', fd, Level.Ipv6, IPV6_V6ONLY, new Int32Array(1), 4);
    return fd;
  }

  constructor({ poller }: Resources, fd: number, family: Family, notify: () => void) {
    this.linux = poller.linux;
    this.number = fd;
    this.family = family;
    this.readiness = new Readiness(poller, fd, notify);
  }

  get fd(): number {
    if (this.number === undefined) throw new SystemError('EBADF');
    return this.number;
  }

  /** Undefined until it is bound or connected. */
  endpoint(call: 'getsockname' | 'getpeername'): Endpoint | undefined {
    const name = new AddressBuffer();
    if (this.linux.attempt(call, this.number ?? -1, name.bytes, name.length) < 0) return undefined;
    const { endpoint } = name;
    return this.family === 'Unix' || endpoint.port !== 0 ? endpoint : undefined;
  }

  encode(endpoint: Endpoint): Buffer {
    return encodeEndpoint(this.linux, this.family, endpoint);
  }

  bind(endpoint: Endpoint): void {
    const address = this.encode(endpoint);
    this.linux.call('bind', this.fd, address, address.length);
  }

  poll(): number {
    return this.number === undefined ? Ready.HangUp : this.linux.poll(this.number);
  }

  setWatched(isWatched: boolean): void {
    this.readiness.setWanted(isWatched || this.isServing);
  }

  /** As one of Node's does, a server keeps the process alive, also before a thread has come to wait for it. */
  serve(): void {
    this.isServing = true;
    this.setWatched(true);
  }

  get(level: number, name: number, words = 1): Int32Array {
    const value = new Int32Array(words);
    this.linux.call('getsockopt', this.fd, level, name, value, Int32Array.of(value.byteLength));
    return value;
  }

  set(level: number, name: number, value: number | ArrayBufferView): void {
    const bytes = typeof value === 'number' ? Int32Array.of(value) : value;
    this.linux.call('setsockopt', this.fd, level, name, bytes, bytes.byteLength);
  }

  getOption(option: SocketOption): number {
    if (option === 'SO_LINGER') return this.linger;
    const [level, name, ipv6] = OPTION_NUMBERS[option];
    const [value] = ipv6 && this.family === 'IPv6' ? this.get(Level.Ipv6, ipv6) : this.get(level, name);
    if (option === 'IP_DONTFRAGMENT') return Number(value === PMTUDISC_DO);
    // socket(7): the kernel doubles the size that it is given.
    return option === 'SO_SNDBUF' || option === 'SO_RCVBUF' ? value >> 1 : value;
  }

  setOption(option: SocketOption, value: number): void {
    const [level, name, ipv6] = OPTION_NUMBERS[option];
    if (option === 'SO_LINGER') {
      // A close that lingered would stop every thread. The kernel goes on sending after any close but an abortive one.
      this.set(level, name, Int32Array.of(Number(value === 0), 0));
      this.linger = Math.max(value, -1);
      return;
    }
    if (option === 'IP_DONTFRAGMENT') value *= PMTUDISC_DO;
    if (option === 'SO_RCVBUF') value = Math.max(value, SMALLEST_RECEIVE_BUFFER);
    if (ipv6 && this.family === 'IPv6') this.set(Level.Ipv6, ipv6, value);
    this.set(level, name, value);
  }

  close(): void {
    const { fd } = this;
    this.number = undefined;
    this.readiness.end();
    fs.closeSync(fd);
  }
}
