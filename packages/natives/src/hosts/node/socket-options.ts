import type { SocketOption } from '../index.ts';
import { IS_NODE, IS_WINDOWS } from './system.ts';

/** What a new socket has on Linux, where that is not 0. */
const INITIAL: Readonly<Partial<Record<SocketOption, number>>> = {
  SO_SNDBUF: 8192,
  SO_RCVBUF: 65536,
  SO_LINGER: -1,
  TCP_KEEPIDLE: 7200,
  TCP_KEEPINTVL: 75,
  TCP_KEEPCNT: 9,
  TCP_QUICKACK: 1,
  IP_MULTICAST_TTL: 1,
  IP_MULTICAST_LOOP: 1,
};

/**
 * Node has no socket until it is bound or connected, so options are kept, and applied then. Those for which it has no
 * method are hints, and are only kept.
 */
export class SocketOptions {
  readonly chosen: Map<SocketOption, number>;

  /** An accepted socket starts with its listener's. */
  constructor(inherited?: SocketOptions) {
    this.chosen = new Map(inherited?.chosen);
  }

  get(option: SocketOption): number {
    return this.chosen.get(option) ?? INITIAL[option] ?? 0;
  }
}

/** The descriptor behind a socket of Node. On Windows reading one would block, and Bun and Deno read theirs unasked. */
export function descriptorOf(socket: object | undefined): number | undefined {
  const fd: unknown = IS_NODE && !IS_WINDOWS && socket && Reflect.get(socket, '_handle')?.fd;
  return typeof fd === 'number' && fd >= 0 ? fd : undefined;
}
