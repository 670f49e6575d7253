import { Header } from '@tazza/heap-gc';
import type { Runtime } from '@tazza/runtime';

/** A view of a `long[]`, valid until the next `yield`. */
export function longsOf(vm: Runtime, array: number): BigInt64Array {
  const start = (array + Header.elements) >>> 3;
  return vm.memory.i64.subarray(start, start + vm.objects.length(array));
}

export function newInts(vm: Runtime, values: readonly number[]): number {
  const array = vm.objects.newArray('[I', values.length);
  vm.objects.ints(array).set(values);
  return array;
}
