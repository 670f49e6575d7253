import type { Runtime } from '@tazza/runtime';
import { linearAddress } from '../core/raw-memory.ts';

// Paths, arguments and the environment are bytes to the class library and strings to a host.

export function decode(bytes: Uint8Array): string {
  // A view of shared memory cannot be decoded, so this copies.
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes.slice());
}

export function encode(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export function readCString(vm: Runtime, address: bigint): string {
  const { u8 } = vm.memory;
  const start = linearAddress(vm, address, 1);
  return decode(u8.subarray(start, u8.indexOf(0, start)));
}

export function newByteString(vm: Runtime, text: string): number {
  return vm.objects.newBytes(encode(text));
}
