// What the library asks of the system's network settings.
import { libraryClass, type Runtime } from '@tazza/runtime';
import { SystemError } from '../../hosts/index.ts';
import { localHostName } from '../../java/net/inet-address-impl.ts';
import { asSocketException } from '../../java/net/socket-exception.ts';
import { failing } from '../../posix/failures.ts';
import { readLines } from '../../posix/files.ts';

/** Linux's default. */
const EPHEMERAL_PORTS = [32768, 60999];

function ephemeralPorts(vm: Pick<Runtime, 'provided'>): number[] {
  return readLines(vm, '/proc/sys/net/ipv4/ip_local_port_range')[0]?.split(/\s+/).map(Number) ?? EPHEMERAL_PORTS;
}

const refuse = (): never => {
  throw new SystemError('EAFNOSUPPORT');
};

export const networkConfigurationMethods = [
  libraryClass('sun/net/PortConfig', {
    'static getLower0()I': { reads: (vm) => ephemeralPorts(vm)[0] },
    'static getUpper0()I': { reads: (vm) => ephemeralPorts(vm)[1] },
  }),
  libraryClass('sun/net/dns/ResolverConfigurationImpl', {
    'static fallbackDomain0()Ljava/lang/String;': {
      allocates: (vm) => vm.strings.create(/\.(.+)/.exec(localHostName(vm))?.[1]),
    },
  }),
  // False says that there is no desktop whose proxy settings could be read.
  libraryClass('sun/net/spi/DefaultProxySelector', { 'static init()Z': { pure: () => false } }),
  // As on a kernel without the Sockets Direct Protocol.
  libraryClass(
    'sun/net/sdp/SdpSupport',
    { 'static create0()I': { throws: refuse }, 'static convert0(I)V': { throws: refuse } },
    failing(asSocketException),
  ),
];
