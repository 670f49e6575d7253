import { libraryClass, NOTHING_TO_DO } from '@tazza/runtime';
import { usesIpv6 } from './addresses.ts';

export const inetAddressMethods = [
  libraryClass(['java/net/InetAddress', 'java/net/Inet4Address', 'java/net/Inet6Address', 'java/net/DatagramPacket'], {
    'static init()V': NOTHING_TO_DO,
  }),
  libraryClass(['java/net/InetAddress', 'java/net/InetAddressImplFactory'], {
    'static isIPv4Available()Z': { pure: () => true },
    'static isIPv6Supported()Z': { callsJava: usesIpv6 },
  }),
];
