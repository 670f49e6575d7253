import type { ObjectReference } from '@tazza/heap-gc';
import { JavaError, type Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import type { NetworkInterface } from '../../hosts/index.ts';
import { newArrayFrom } from '../../support/arrays.ts';
import { interfacesOf, type IpAddress, newAddress, parseAddress, readAddress, usesIpv6 } from './addresses.ts';

type Binding = NetworkInterface['addresses'][number];

function broadcastOf({ bytes }: IpAddress, prefixLength: number): IpAddress {
  return { bytes: bytes.map((byte, i) => byte | (255 >> Math.min(Math.max(prefixLength - 8 * i, 0), 8))), scope: 0 };
}

function* newInterface(vm: Runtime, described: NetworkInterface | undefined): Task<ObjectReference> {
  if (!described) return 0;
  const { objects, classes } = vm;
  const { name, index, isLoopback, isPointToPoint } = described;
  const result = vm.handle(yield* vm.construct(classes.boot('java/net/NetworkInterface'), '()V'));

  function* newBinding({ address: text, prefixLength }: Binding): Task<ObjectReference> {
    const binding = vm.handle(yield* vm.construct(classes.boot('java/net/InterfaceAddress'), '()V'));
    const { bytes } = parseAddress(vm, text);
    const address = yield* newAddress(vm, { bytes, scope: bytes.length === 4 ? 0 : index });
    objects.set(binding.object, 'address', address);
    objects.set(binding.object, 'maskLength', prefixLength);
    if (bytes.length === 16) {
      objects.set(objects.getReference(address, 'holder6'), 'scope_ifname', result.object);
    } else if (!isLoopback && !isPointToPoint) {
      const broadcast = yield* newAddress(vm, broadcastOf({ bytes, scope: 0 }, prefixLength));
      objects.set(binding.object, 'broadcast', broadcast);
    }
    return binding.object;
  }

  const hasIpv6 = yield* usesIpv6(vm);
  // HotSpot lists interfaces and addresses last first.
  const wanted = described.addresses.filter(({ address }) => hasIpv6 || !address.includes(':')).reverse();
  const bindings = yield* newArrayFrom(vm, 'java/net/InterfaceAddress', wanted, newBinding);
  const addresses = objects.elements(bindings).map((binding) => objects.getReference(binding, 'address'));
  objects.set(result.object, 'bindings', bindings);
  objects.set(result.object, 'addrs', objects.arrayOf('[Ljava/net/InetAddress;', addresses));
  objects.set(result.object, 'childs', objects.newArray('[Ljava/net/NetworkInterface;', 0));
  objects.set(result.object, 'name', vm.strings.create(name));
  objects.set(result.object, 'displayName', vm.strings.create(name));
  objects.set(result.object, 'index', index);
  return result.object;
}

function getAll(vm: Runtime): Task<ObjectReference> | 0 {
  const all = interfacesOf(vm).reverse();
  return all.length === 0 ? 0 : newArrayFrom(vm, 'java/net/NetworkInterface', all, (one) => newInterface(vm, one));
}

function withAddress(vm: Runtime, inetAddress: ObjectReference): NetworkInterface | undefined {
  const wanted = readAddress(vm, inetAddress).bytes.join();
  return interfacesOf(vm).find(({ addresses }) =>
    addresses.some(({ address }) => parseAddress(vm, address).bytes.join() === wanted),
  );
}

function named(vm: Runtime, name: ObjectReference): NetworkInterface | undefined {
  return interfacesOf(vm).find((candidate) => candidate.name === vm.strings.read(name));
}

function existing(vm: Runtime, name: ObjectReference): NetworkInterface {
  const found = named(vm, name);
  if (!found) throw new JavaError('java/net/SocketException', 'No such device');
  return found;
}

export const networkInterfaceMethods = libraryClass('java/net/NetworkInterface', {
  'static init()V': NOTHING_TO_DO,
  'static getAll()[Ljava/net/NetworkInterface;': { callsJava: getAll },
  'static getByName0(Ljava/lang/String;)Ljava/net/NetworkInterface;': {
    callsJava: (vm, name) => newInterface(vm, named(vm, name)),
  },
  'static getByIndex0(I)Ljava/net/NetworkInterface;': {
    callsJava: (vm, index) =>
      newInterface(
        vm,
        interfacesOf(vm).find((candidate) => candidate.index === index),
      ),
  },
  'static getByInetAddress0(Ljava/net/InetAddress;)Ljava/net/NetworkInterface;': {
    callsJava: (vm, address) => newInterface(vm, withAddress(vm, address)),
  },
  'static boundInetAddress0(Ljava/net/InetAddress;)Z': {
    throws: (vm, address) => withAddress(vm, address) !== undefined,
  },
  'static isUp0(Ljava/lang/String;I)Z': { throws: (vm, name) => existing(vm, name).isUp !== false },
  'static isLoopback0(Ljava/lang/String;I)Z': { throws: (vm, name) => existing(vm, name).isLoopback },
  'static isP2P0(Ljava/lang/String;I)Z': { throws: (vm, name) => existing(vm, name).isPointToPoint },
  'static supportsMulticast0(Ljava/lang/String;I)Z': { throws: (vm, name) => existing(vm, name).supportsMulticast },
  'static getMTU0(Ljava/lang/String;I)I': { throws: (vm, name) => existing(vm, name).mtu },
  'static getMacAddr0([BLjava/lang/String;I)[B': {
    throws(vm, _address, name) {
      const { hardwareAddress } = existing(vm, name);
      return hardwareAddress ? vm.objects.newBytes(hardwareAddress) : 0;
    },
  },
});
