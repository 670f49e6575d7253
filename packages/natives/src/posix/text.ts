import type { Runtime } from '@tazza/runtime';
import { linearAddress } from '../support/raw-memory.ts';
import { decodeName, encodeName } from '../hosts/names.ts';

export function readCString(vm: Runtime, address: bigint): string {
  const { u8 } = vm.memory;
  const start = linearAddress(vm, address, 1);
  return decodeName(u8.subarray(start, u8.indexOf(0, start)));
}

export function newByteString(vm: Runtime, text: string): number {
  return vm.objects.newBytes(encodeName(text));
}
