import { getSystemErrorName } from 'node:util';
import type { Endpoint } from '../index.ts';
import { load } from './lazy.ts';

const UV_TCP_REUSEPORT = 2;

/** A TCP socket that is bound, and neither listens nor is connected. A server or a socket of Node can take it over. */
export interface BoundHandle {
  getsockname(into: object): number;
  close(): void;
}

type CreateHandle = (
  address: string,
  port: number,
  family: 4 | 6,
  fd: undefined,
  flags: number,
) => BoundHandle | number;

/**
 * Java binds first and chooses between listening and connecting later. Node's documented API has no such step, so this
 * uses the function that its `cluster` module does.
 */
export function bindHandle({ address, port }: Endpoint, reusesPort: boolean): [BoundHandle, Endpoint] {
  const create = Reflect.get(load('node:net'), '_createServerHandle') as CreateHandle;
  const handle = create(address, port, address.includes(':') ? 6 : 4, undefined, reusesPort ? UV_TCP_REUSEPORT : 0);
  const local = { address, port };
  // libuv keeps "address in use" back until the next call.
  const status = typeof handle === 'number' ? handle : handle.getsockname(local);
  if (typeof handle !== 'number' && status === 0) return [handle, local];
  if (typeof handle !== 'number') handle.close();
  const code = getSystemErrorName(status);
  throw Object.assign(new Error(`${code}: bind`), { code, syscall: 'bind' });
}
