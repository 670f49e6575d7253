import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { attempt } from '../../hosts/errors.ts';
import { type Endpoint, Host, type Network, type NetworkInterface } from '../../hosts/index.ts';
import { nonNull } from '../../support/common.ts';

/** `InetAddress.IPv4` */
const FAMILY_IPV4 = 1;

/** 4 or 16 bytes. An IPv4 address in IPv6 form is always 4. */
export interface IpAddress {
  readonly bytes: Uint8Array;
  /** The index of an interface, or 0. */
  readonly scope: number;
}

/** It fails with `EACCES` on a host that has none. */
export function networkOf(vm: Pick<Runtime, 'provided'>): Network {
  return vm.provided(Host).network();
}

/** Waits for a host that loads its network when that is first used. */
export function* prepareNetwork(vm: Runtime): Task {
  const loading = attempt(() => networkOf(vm))?.prepare?.(vm);
  if (loading) yield loading;
}

/** None on a host that has no network. */
export function interfacesOf(vm: Pick<Runtime, 'provided'>): NetworkInterface[] {
  return attempt(() => networkOf(vm).interfaces()) ?? [];
}

function unmapped(bytes: Uint8Array): Uint8Array {
  const isMapped = bytes.length === 16 && bytes.subarray(0, 12).every((byte, i) => byte === (i < 10 ? 0 : 255));
  return isMapped ? bytes.subarray(12) : bytes;
}

export function parseAddress(vm: Pick<Runtime, 'provided'>, text: string): IpAddress {
  const [address, zone] = text.split('%');
  const bytesOf = (part: string): number[] =>
    part.split(':').flatMap((group) => {
      if (group.includes('.')) return group.split('.').map(Number);
      return group === '' ? [] : [parseInt(group, 16) >> 8, parseInt(group, 16) & 255];
    });
  const [head, tail = []] = address.split('::').map(bytesOf);
  const bytes = new Uint8Array(address.includes(':') ? 16 : 4);
  bytes.set(head);
  bytes.set(tail, bytes.length - tail.length);
  const scope =
    zone === undefined ? 0 : Number(zone) || (interfacesOf(vm).find(({ name }) => name === zone)?.index ?? 0);
  return { bytes: unmapped(bytes), scope };
}

export function formatAddress(vm: Pick<Runtime, 'provided'>, address: IpAddress): string {
  const bytes = unmapped(address.bytes);
  if (bytes.length === 4) return bytes.join('.');
  const groups = Array.from({ length: 8 }, (_, i) => ((bytes[2 * i] << 8) | bytes[2 * i + 1]).toString(16));
  const zone = address.scope === 0 ? undefined : interfacesOf(vm).find(({ index }) => index === address.scope)?.name;
  return bytes.some(Boolean) ? groups.join(':') + (zone === undefined ? '' : `%${zone}`) : '::';
}

export function addressFromInt(value: number): IpAddress {
  return { bytes: Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value), scope: 0 };
}

export function addressFromArray(vm: Pick<Runtime, 'objects'>, array: ObjectReference, scope = 0): IpAddress {
  return { bytes: vm.objects.bytes(nonNull(array)).slice(), scope };
}

/** Reads an `InetAddress`. */
export function readAddress(vm: Pick<Runtime, 'objects'>, address: ObjectReference): IpAddress {
  const { objects } = vm;
  const holder = objects.getReference(nonNull(address), 'holder');
  if (objects.get(holder, 'family') === FAMILY_IPV4) return addressFromInt(objects.get(holder, 'address'));
  const holder6 = objects.getReference(address, 'holder6');
  return addressFromArray(vm, objects.getReference(holder6, 'ipaddress'), objects.get(holder6, 'scope_id'));
}

/** Makes an `InetAddress`. */
export function newAddress(vm: Runtime, { bytes, scope }: IpAddress, hostName?: string): Task<ObjectReference> {
  const type = vm.classes.boot(bytes.length === 4 ? 'java/net/Inet4Address' : 'java/net/Inet6Address');
  const args = [vm.strings.create(hostName), vm.objects.newBytes(bytes)];
  if (scope === 0) return vm.construct(type, '(Ljava/lang/String;[B)V', ...args);
  return vm.construct(type, '(Ljava/lang/String;[BI)V', ...args, scope);
}

/** Makes an `InetSocketAddress`. */
export function* newSocketAddress(vm: Runtime, { address, port }: Endpoint): Task<ObjectReference> {
  const inetAddress = yield* newAddress(vm, parseAddress(vm, address));
  return yield* vm.construct(
    vm.classes.boot('java/net/InetSocketAddress'),
    '(Ljava/net/InetAddress;I)V',
    inetAddress,
    port,
  );
}

/** Whether the host has IPv6, and the program has not asked to do without. */
export function* usesIpv6(vm: Runtime): Task<boolean> {
  const property = vm.strings.create('java.net.preferIPv4Stack');
  if (yield* vm.call(vm.method('java/lang/Boolean', 'getBoolean'), property)) return false;
  return interfacesOf(vm).some(({ addresses }) => addresses.some(({ address }) => address.includes(':')));
}
