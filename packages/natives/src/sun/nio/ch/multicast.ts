// The methods of `Net` for groups of datagram sockets.
import type { ObjectReference } from '@tazza/heap-gc';
import { libraryClass, type Runtime } from '@tazza/runtime';
import type { Membership, OpenFile } from '../../../hosts/index.ts';
import { addressFromArray, addressFromInt, formatAddress, interfacesOf } from '../../../java/net/addresses.ts';
import { asSocketException } from '../../../java/net/socket-exception.ts';
import { failing, type Translation } from '../../../posix/failures.ts';
import { datagramSocketOf } from './datagram-channel-impl.ts';
import { IoStatus } from './io-status.ts';

/** The interface that each socket has been told to send through: its address, and its index. */
class MulticastChoices {
  readonly addresses = new WeakMap<OpenFile, number>();
  readonly indexes = new WeakMap<OpenFile, number>();
}

function interfaceAt(vm: Pick<Runtime, 'provided'>, index: number): string | undefined {
  const name = interfacesOf(vm).find((candidate) => candidate.index === index)?.name;
  return name === undefined ? undefined : `::%${name}`;
}

function membership4(vm: Runtime, group: number, on: number, source: number): Membership {
  const text = (value: number): string | undefined =>
    value === 0 ? undefined : formatAddress(vm, addressFromInt(value));
  return { group: text(group) as string, on: text(on), source: text(source) };
}

function membership6(vm: Runtime, group: ObjectReference, index: number, source: ObjectReference): Membership {
  const text = (bytes: ObjectReference): string => formatAddress(vm, addressFromArray(vm, bytes));
  return { group: text(group), on: interfaceAt(vm, index), source: source === 0 ? undefined : text(source) };
}

/** The library turns that status into the `UnsupportedOperationException` that `MembershipKey.block` allows. */
const asMembershipFailure: Translation = (code, vm) =>
  code === 'ENOPROTOOPT' ? IoStatus.Unavailable : asSocketException(code, vm);

export const multicastMethods = [
  libraryClass(
    'sun/nio/ch/Net',
    {
      'static joinOrDrop4(ZLjava/io/FileDescriptor;III)I': {
        throws(vm, joins, descriptor, group, on, source) {
          datagramSocketOf(vm, descriptor).setMembership(membership4(vm, group, on, source), joins !== 0);
          return 0;
        },
      },
      'static joinOrDrop6(ZLjava/io/FileDescriptor;[BI[B)I': {
        throws(vm, joins, descriptor, group, on, source) {
          datagramSocketOf(vm, descriptor).setMembership(membership6(vm, group, on, source), joins !== 0);
          return 0;
        },
      },
      'static blockOrUnblock4(ZLjava/io/FileDescriptor;III)I': {
        throws(vm, blocks, descriptor, group, on, source) {
          datagramSocketOf(vm, descriptor).setBlocked(membership4(vm, group, on, source), blocks !== 0);
          return 0;
        },
      },
      'static blockOrUnblock6(ZLjava/io/FileDescriptor;[BI[B)I': {
        throws(vm, blocks, descriptor, group, on, source) {
          datagramSocketOf(vm, descriptor).setBlocked(membership6(vm, group, on, source), blocks !== 0);
          return 0;
        },
      },
    },
    failing(asMembershipFailure),
  ),
  libraryClass(
    'sun/nio/ch/Net',
    {
      'static setInterface4(Ljava/io/FileDescriptor;I)V': {
        throws(vm, descriptor, address) {
          const socket = datagramSocketOf(vm, descriptor);
          socket.setMulticastInterface(formatAddress(vm, addressFromInt(address)));
          vm.state(MulticastChoices).addresses.set(socket, address);
        },
      },
      'static setInterface6(Ljava/io/FileDescriptor;I)V': {
        throws(vm, descriptor, index) {
          const socket = datagramSocketOf(vm, descriptor);
          socket.setMulticastInterface(interfaceAt(vm, index) ?? '::');
          vm.state(MulticastChoices).indexes.set(socket, index);
        },
      },
      'static getInterface4(Ljava/io/FileDescriptor;)I': {
        throws: (vm, descriptor) => vm.state(MulticastChoices).addresses.get(datagramSocketOf(vm, descriptor)) ?? 0,
      },
      'static getInterface6(Ljava/io/FileDescriptor;)I': {
        throws: (vm, descriptor) => vm.state(MulticastChoices).indexes.get(datagramSocketOf(vm, descriptor)) ?? 0,
      },
    },
    failing(asSocketException),
  ),
];
