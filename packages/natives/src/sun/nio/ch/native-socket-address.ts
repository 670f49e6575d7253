import { libraryClass, type Runtime } from '@tazza/runtime';
import { type Endpoint, SystemError } from '../../../hosts/index.ts';
import { addressFromInt, formatAddress, type IpAddress, parseAddress } from '../../../java/net/addresses.ts';
import { rawBytes } from '../../../support/raw-memory.ts';

const AF_INET = 2;
const AF_INET6 = 10;
/** `struct sockaddr_in` and `struct sockaddr_in6` */
const Layout = { family: 0, port: 2, address4: 4, flow: 4, address6: 8, scope: 24, SIZE4: 16, SIZE6: 28 } as const;

function structureAt(vm: Runtime, address: bigint): [Uint8Array, DataView] {
  const bytes = rawBytes(vm, address, Layout.SIZE6);
  return [bytes, new DataView(bytes.buffer, bytes.byteOffset)];
}

export function readEndpoint(vm: Runtime, at: bigint): Endpoint {
  const [bytes, view] = structureAt(vm, at);
  const address: IpAddress =
    view.getUint16(Layout.family, true) === AF_INET
      ? addressFromInt(view.getInt32(Layout.address4))
      : { bytes: bytes.subarray(Layout.address6, Layout.scope), scope: view.getInt32(Layout.scope, true) };
  const port = view.getUint16(Layout.port);
  if (port === 0) throw new SystemError('EINVAL');
  return { address: formatAddress(vm, address), port };
}

export function writeEndpoint(vm: Runtime, at: bigint, endpoint: Endpoint): void {
  const [bytes, view] = structureAt(vm, at);
  const address = parseAddress(vm, endpoint.address);
  const isIpv4 = address.bytes.length === 4;
  bytes.fill(0).set(address.bytes, isIpv4 ? Layout.address4 : Layout.address6);
  view.setUint16(Layout.family, isIpv4 ? AF_INET : AF_INET6, true);
  view.setUint16(Layout.port, endpoint.port);
  view.setInt32(Layout.scope, address.scope, true);
}

export const socketAddressMethods = libraryClass('sun/nio/ch/NativeSocketAddress', {
  'static AFINET()I': { pure: () => AF_INET },
  'static AFINET6()I': { pure: () => AF_INET6 },
  'static sizeofSockAddr4()I': { pure: () => Layout.SIZE4 },
  'static sizeofSockAddr6()I': { pure: () => Layout.SIZE6 },
  'static sizeofFamily()I': { pure: () => 2 },
  'static offsetFamily()I': { pure: () => Layout.family },
  'static offsetSin4Port()I': { pure: () => Layout.port },
  'static offsetSin4Addr()I': { pure: () => Layout.address4 },
  'static offsetSin6Port()I': { pure: () => Layout.port },
  'static offsetSin6Addr()I': { pure: () => Layout.address6 },
  'static offsetSin6ScopeId()I': { pure: () => Layout.scope },
  'static offsetSin6FlowInfo()I': { pure: () => Layout.flow },
});
