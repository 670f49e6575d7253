import type { ObjectReference } from '@tazza/heap-gc';
import type { Runtime } from '@tazza/runtime';
import { decodeName, encodeName } from '../hosts/names.ts';
import { linearAddress } from '../support/raw-memory.ts';

export function readCString(vm: Runtime, address: bigint): string {
  const { u8 } = vm.memory;
  const start = linearAddress(vm, address, 1);
  return decodeName(u8.subarray(start, u8.indexOf(0, start)));
}

export function newByteString(vm: Pick<Runtime, 'objects'>, text: string): ObjectReference {
  return vm.objects.newBytes(encodeName(text));
}
