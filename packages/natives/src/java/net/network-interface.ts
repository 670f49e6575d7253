import { JavaError, type Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nothingToDo } from '../../support/common.ts';
import type { NetworkInterface } from '../../hosts/index.ts';
import { newArrayFrom } from '../../support/arrays.ts';
import { type Address, interfacesOf, newAddress, parseAddress, readAddress, usesIpv6 } from './addresses.ts';

type Binding = NetworkInterface['addresses'][number];

function broadcastOf({ bytes }: Address, prefixLength: number): Address {
  return { bytes: bytes.map((byte, i) => byte | (255 >> Math.min(Math.max(prefixLength - 8 * i, 0), 8))), scope: 0 };
}

function* newInterface(vm: Runtime, described: NetworkInterface | undefined): Task<number> {
  if (!described) return 0;
  const { objects, classes } = vm;
  const { name, index, isLoopback, isPointToPoint } = described;
  const result = vm.handle(yield* vm.construct(classes.boot('java/net/NetworkInterface'), '()V'));

  function* newBinding({ address: text, prefixLength }: Binding): Task<number> {
    const binding = vm.handle(yield* vm.construct(classes.boot('java/net/InterfaceAddress'), '()V'));
    const { bytes } = parseAddress(vm, text);
    const address = yield* newAddress(vm, { bytes, scope: bytes.length === 4 ? 0 : index });
    objects.set(binding.object, 'address', address);
    objects.set(binding.object, 'maskLength', prefixLength);
    if (bytes.length === 16) {
      objects.set(objects.get(address, 'holder6'), 'scope_ifname', result.object);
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
  const addresses = objects.elements(bindings).map((binding) => objects.get(binding, 'address'));
  objects.set(result.object, 'bindings', bindings);
  objects.set(result.object, 'addrs', objects.arrayOf('[Ljava/net/InetAddress;', addresses));
  objects.set(result.object, 'childs', objects.newArray('[Ljava/net/NetworkInterface;', 0));
  objects.set(result.object, 'name', vm.strings.create(name));
  objects.set(result.object, 'displayName', vm.strings.create(name));
  objects.set(result.object, 'index', index);
  return result.object;
}

function getAll(vm: Runtime): Task<number> | number {
  const all = interfacesOf(vm).reverse();
  return all.length === 0 ? 0 : newArrayFrom(vm, 'java/net/NetworkInterface', all, (one) => newInterface(vm, one));
}

function withAddress(vm: Runtime, inetAddress: number): NetworkInterface | undefined {
  const wanted = readAddress(vm, inetAddress).bytes.join();
  return interfacesOf(vm).find(({ addresses }) =>
    addresses.some(({ address }) => parseAddress(vm, address).bytes.join() === wanted),
  );
}

function named(vm: Runtime, name: number): NetworkInterface | undefined {
  return interfacesOf(vm).find((candidate) => candidate.name === vm.strings.read(name));
}

function existing(vm: Runtime, name: number): NetworkInterface {
  const found = named(vm, name);
  if (!found) throw new JavaError('java/net/SocketException', 'No such device');
  return found;
}

export const interfaceNatives: NativeTable = {
  'java/net/NetworkInterface': {
    init: nothingToDo,
    getAll,
    getByName0: (vm, name: number) => newInterface(vm, named(vm, name)),
    getByIndex0: (vm, index: number) =>
      newInterface(
        vm,
        interfacesOf(vm).find((candidate) => candidate.index === index),
      ),
    getByInetAddress0: (vm, address: number) => newInterface(vm, withAddress(vm, address)),
    boundInetAddress0: (vm, address: number) => withAddress(vm, address) !== undefined,
    isUp0: (vm, name: number) => existing(vm, name).isUp !== false,
    isLoopback0: (vm, name: number) => existing(vm, name).isLoopback,
    isP2P0: (vm, name: number) => existing(vm, name).isPointToPoint,
    supportsMulticast0: (vm, name: number) => existing(vm, name).supportsMulticast,
    getMTU0: (vm, name: number) => existing(vm, name).mtu,
    getMacAddr0(vm, _address: number, name: number) {
      const { hardwareAddress } = existing(vm, name);
      return hardwareAddress ? vm.objects.newBytes(hardwareAddress) : 0;
    },
  },
};
