import { JavaError, langError, type Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nothingToDo } from '../../support/common.ts';
import { attempt } from '../../hosts/errors.ts';
import { newArrayFrom } from '../../support/arrays.ts';
import { awaiting, type Methods, translated } from '../../posix/failures.ts';
import { readLines } from '../io/unix-file-system.ts';
import { addressFromArray, formatAddress, networkOf, newAddress, parseAddress, usesIpv6 } from './addresses.ts';
import { isReachable } from './reachability.ts';

/** `InetAddressResolver.LookupPolicy` */
const Policy = { Ipv4: 1, Ipv6: 2, Ipv4First: 4, Ipv6First: 8 } as const;
/** Linux's default. */
const EPHEMERAL_PORTS = [32768, 60999];

function unknownHost(message?: string): JavaError {
  return new JavaError('java/net/UnknownHostException', message);
}

function* lookUp(vm: Runtime, host: number, policy: number): Task<number> {
  if (host === 0) throw langError('NullPointerException', 'host argument is null');
  const name = vm.strings.read(host);
  const found = yield* awaiting(attempt(() => networkOf(vm).lookUp(name)) ?? Promise.resolve([]));
  const addresses = [...new Set(found)]
    .map((text) => parseAddress(vm, text))
    .filter(({ bytes }) => policy & (bytes.length === 4 ? Policy.Ipv4 : Policy.Ipv6));
  if (addresses.length === 0) throw unknownHost(`${name}: Name or service not known`);
  const order = policy & Policy.Ipv4First ? 1 : policy & Policy.Ipv6First ? -1 : 0;
  addresses.sort((a, b) => order * (a.bytes.length - b.bytes.length));
  return yield* newArrayFrom(vm, 'java/net/InetAddress', addresses, (address) => newAddress(vm, address, name));
}

/** Up to 17 the order is a static field: 0 for IPv4 first, 1 for IPv6 first, 2 for the system's. */
function legacyPolicy(vm: Runtime): number {
  const preference = vm.objects.getStatic(vm.classes.boot('java/net/InetAddress'), 'preferIPv6Address');
  return Policy.Ipv4 | Policy.Ipv6 | [Policy.Ipv4First, Policy.Ipv6First, 0][Number(preference)];
}

function* reverseLookUp(vm: Runtime, _: number, bytes: number): Task<number> {
  const address = formatAddress(vm, addressFromArray(vm, bytes));
  const name = yield* awaiting(attempt(() => networkOf(vm).reverseLookUp(address)) ?? Promise.resolve(undefined));
  if (name === undefined) throw unknownHost();
  return vm.strings.create(name);
}

function ephemeralPorts(vm: Runtime): number[] {
  return readLines(vm, '/proc/sys/net/ipv4/ip_local_port_range')[0]?.split(/\s+/).map(Number) ?? EPHEMERAL_PORTS;
}

function hostName(vm: Runtime): string {
  return attempt(() => networkOf(vm).hostName()) ?? 'localhost';
}

const common: Methods = { getLocalHostName: (vm) => vm.strings.create(hostName(vm)), getHostByAddr: reverseLookUp };

export const nameNatives: NativeTable = {
  'java/net/InetAddress': { init: nothingToDo, isIPv4Available: () => true, isIPv6Supported: usesIpv6 },
  'java/net/InetAddressImplFactory': { isIPv6Supported: usesIpv6 },
  'java/net/Inet4Address': { init: nothingToDo },
  'java/net/Inet6Address': { init: nothingToDo },
  'java/net/DatagramPacket': { init: nothingToDo },
  'java/net/Inet4AddressImpl': {
    ...common,
    lookupAllHostAddr: (vm, _: number, host: number) => lookUp(vm, host, Policy.Ipv4),
    isReachable0: translated(
      () => false,
      (vm, _: number, bytes: number, timeout: number) => isReachable(vm, addressFromArray(vm, bytes), timeout),
    ),
  },
  'java/net/Inet6AddressImpl': {
    ...common,
    lookupAllHostAddr: (vm, _: number, host: number, policy: number | undefined) =>
      lookUp(vm, host, policy ?? legacyPolicy(vm)),
    isReachable0: translated(
      () => false,
      (vm, _: number, bytes: number, scope: number, timeout: number) =>
        isReachable(vm, addressFromArray(vm, bytes, Math.max(scope, 0)), timeout),
    ),
  },
  'sun/net/PortConfig': { getLower0: (vm) => ephemeralPorts(vm)[0], getUpper0: (vm) => ephemeralPorts(vm)[1] },
  'sun/net/dns/ResolverConfigurationImpl': {
    fallbackDomain0: (vm) => vm.strings.create(/\.(.+)/.exec(hostName(vm))?.[1]),
  },
  // False says that there is no desktop whose proxy settings could be read.
  'sun/net/spi/DefaultProxySelector': { init: () => false },
};
