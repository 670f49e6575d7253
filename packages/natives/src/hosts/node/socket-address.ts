// An endpoint as Linux's `struct sockaddr_in`, `sockaddr_in6` or `sockaddr_un`.
import { type Endpoint, type Family, SystemError } from '../index.ts';
import { decodeName, encodeName } from '../names.ts';
import type { Linux } from './linux.ts';

export const DOMAINS: Readonly<Record<Family, number>> = { Unix: 1, IPv4: 2, IPv6: 10 };
/** The size of a `struct sockaddr_storage`. */
export const STORAGE_BYTES = 128;
const Layout = { path: 2, port: 2, address4: 4, address6: 8, scope: 24, SIZE4: 16, SIZE6: 28 } as const;

/** An IPv4 address takes its mapped form for IPv6. */
export function addressBytes(linux: Linux, family: 'IPv4' | 'IPv6', address: string): Buffer {
  const [text] = address.split('%');
  const bytes = Buffer.alloc(family === 'IPv4' ? 4 : 16);
  const spelt = family === 'IPv6' && !text.includes(':') ? `::ffff:${text}` : text;
  if (linux.call('inet_pton', DOMAINS[family], spelt, bytes) === 0) throw new SystemError('EAFNOSUPPORT');
  return bytes;
}

/** The index of the interface that an address names after its `%`, or 0. */
export function zoneOf(linux: Linux, address: string): number {
  const zone = address.split('%').at(1);
  return zone === undefined ? 0 : Number(zone) || linux.call('if_nametoindex', zone);
}

export function encodeEndpoint(linux: Linux, family: Family, { address, port }: Endpoint): Buffer {
  if (family === 'Unix') return Buffer.concat([Buffer.of(DOMAINS.Unix, 0), encodeName(`${address}\0`)]);
  const bytes = Buffer.alloc(family === 'IPv4' ? Layout.SIZE4 : Layout.SIZE6);
  bytes.writeUInt16LE(DOMAINS[family]);
  bytes.writeUInt16BE(port, Layout.port);
  bytes.set(addressBytes(linux, family, address), family === 'IPv4' ? Layout.address4 : Layout.address6);
  if (family === 'IPv6') bytes.writeUInt32LE(zoneOf(linux, address), Layout.scope);
  return bytes;
}

/** Room for the system to write an address and its length. */
export class AddressBuffer {
  readonly bytes = Buffer.alloc(STORAGE_BYTES);
  readonly length = Int32Array.of(STORAGE_BYTES);

  get family(): Family | undefined {
    return (Object.keys(DOMAINS) as Family[]).find((family) => DOMAINS[family] === this.bytes.readUInt16LE());
  }

  get endpoint(): Endpoint {
    const { bytes, family } = this;
    if (family === 'Unix') return { address: decodeName(bytes.subarray(Layout.path, bytes.indexOf(0, 2))), port: 0 };
    const port = bytes.readUInt16BE(Layout.port);
    if (family === 'IPv4') return { address: bytes.subarray(Layout.address4, Layout.address4 + 4).join('.'), port };
    const groups = Array.from({ length: 8 }, (_, i) => bytes.readUInt16BE(Layout.address6 + 2 * i).toString(16));
    const scope = bytes.readUInt32LE(Layout.scope);
    return { address: groups.join(':') + (scope === 0 ? '' : `%${scope}`), port };
  }
}
