// The number in a `FileDescriptor` is the VM's own. C must see the system's in its place.
import type { Runtime } from '@tazza/runtime';
import { attempt } from '../hosts/errors.ts';
import { Descriptors } from './descriptors.ts';

/** -1 for a file that is closed, or that the system does not know. */
export function toSystemDescriptor(vm: Pick<Runtime, 'state'>, fd: number): number {
  return fd < 0 ? fd : (attempt(() => vm.state(Descriptors).get(fd).file.shareDescriptor()) ?? -1);
}

/** -1 for one that is not open. */
export function fromSystemDescriptor(vm: Pick<Runtime, 'state'>, fd: number): number {
  const descriptors = vm.state(Descriptors);
  return fd <= 2 ? fd : (attempt(() => descriptors.add(descriptors.host.adoptDescriptor(fd))) ?? -1);
}
