import { langError } from '@tazza/loader';
import { ADDRESS_BASE, NATIVE_START, type Runtime } from '@tazza/runtime';

/** Where `length` bytes at a raw `Unsafe` address lie in linear memory. */
export function linearAddress(vm: Runtime, address: bigint, length: number): number {
  const offset = Number(address - ADDRESS_BASE);
  if (offset >= NATIVE_START && offset + length <= vm.memory.size) return offset;
  throw langError('InternalError', 'a fault occurred in an unsafe memory access operation');
}

export function rawAddress(offset: number): bigint {
  return offset === 0 ? 0n : ADDRESS_BASE + BigInt(offset);
}

/** A view of the memory at a raw address. */
export function rawBytes(vm: Runtime, address: bigint, length: number): Uint8Array {
  const start = length === 0 ? 0 : linearAddress(vm, address, length);
  return vm.memory.u8.subarray(start, start + length);
}

/** Where an `Unsafe` access goes: into an object, or with a null base to a raw address. */
export function locate(vm: Runtime, base: number, offset: bigint, length: number): number {
  return base === 0 ? linearAddress(vm, offset, length) : base + Number(offset);
}
