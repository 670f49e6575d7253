import type { Family, SocketOption } from '../host/index.ts';
import { IS_LINUX, type Libc } from './libc.ts';

const Level = { Ip: 0, Socket: 1, Tcp: 6 } as const;
const PMTUDISC_DO = 2;

/** Linux's level and number for each option that Node cannot set, and the value that a new socket has there. */
const OPTIONS: Readonly<Record<SocketOption, readonly [initial: number, level?: number, name?: number]>> = {
  SO_REUSEADDR: [0],
  SO_REUSEPORT: [0],
  SO_BROADCAST: [0],
  SO_KEEPALIVE: [0, Level.Socket, 9],
  SO_SNDBUF: [8192, Level.Socket, 7],
  SO_RCVBUF: [65536, Level.Socket, 8],
  SO_OOBINLINE: [0, Level.Socket, 10],
  SO_LINGER: [-1],
  TCP_NODELAY: [0],
  TCP_KEEPIDLE: [7200, Level.Tcp, 4],
  TCP_KEEPINTVL: [75, Level.Tcp, 5],
  TCP_KEEPCNT: [9, Level.Tcp, 6],
  TCP_QUICKACK: [1, Level.Tcp, 12],
  IP_TOS: [0, Level.Ip, 1],
  IP_DONTFRAGMENT: [0, Level.Ip, 10],
  IP_MULTICAST_TTL: [1],
  IP_MULTICAST_LOOP: [1],
};

/** Node has no descriptor for a socket until it is bound or connected, so options are kept, and applied then. */
export class SocketOptions {
  readonly chosen: Map<SocketOption, number>;

  /** An accepted socket starts with its listener's. */
  constructor(inherited?: SocketOptions) {
    this.chosen = new Map(inherited?.chosen);
  }

  get(option: SocketOption): number {
    return this.chosen.get(option) ?? OPTIONS[option][0];
  }

  /** Sets an option for which Node has no method. */
  apply(libc: Libc, fd: number | undefined, family: Family, option: SocketOption): void {
    const [, level, name] = OPTIONS[option];
    if (!IS_LINUX || fd === undefined || level === undefined || (family === 'Unix' && level !== Level.Socket)) return;
    const value = option === 'IP_DONTFRAGMENT' ? this.get(option) * PMTUDISC_DO : this.get(option);
    libc.call('setsockopt', fd, level, name, Int32Array.of(value), 4);
  }
}

/** The descriptor behind a socket of Node. Windows has none. */
export function descriptorOf(socket: object | undefined): number | undefined {
  if (!socket) return undefined;
  // A datagram socket keeps its handle in its state.
  const key =
    '_readableState' in socket
      ? undefined
      : Object.getOwnPropertySymbols(socket).find((symbol) => symbol.description === 'state symbol');
  const fd: unknown = (key ? Reflect.get(socket, key).handle : Reflect.get(socket, '_handle'))?.fd;
  return typeof fd === 'number' && fd >= 0 ? fd : undefined;
}
