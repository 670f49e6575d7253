// The performance counters. No other process can see them.
import type { ObjectReference } from '@tazza/heap-gc';
import { langError, type Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { nonNull } from '../../../support/common.ts';
import { rawAddress } from '../../../support/raw-memory.ts';
import { Release } from '../../../support/release.ts';

/** A counter's storage: a direct buffer that is never freed. */
function newCounter(vm: Runtime, name: ObjectReference, bytes: Uint8Array, size: number): Task<ObjectReference> {
  nonNull(name);
  const address = vm.area.native.allocateZeroed(size);
  if (address === 0) throw langError('OutOfMemoryError', 'no memory for a counter');
  vm.memory.u8.set(bytes.subarray(0, size), address);
  return vm.provided(Release).newDirectBuffer(rawAddress(address), size);
}

function refuseAttach(): never {
  throw langError('IllegalArgumentException', 'this VM shares no performance counters');
}

export const perfMethods = libraryClass('jdk/internal/perf/Perf', {
  'static registerNatives()V': NOTHING_TO_DO,
  'createLong(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;': {
    callsJava: (vm, _, name, _variability, _units, value) =>
      newCounter(vm, name, new Uint8Array(BigInt64Array.of(value).buffer), 8),
  },
  // It has room for a closing zero.
  'createByteArray(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;': {
    callsJava: (vm, _, name, _variability, _units, value, longest) =>
      newCounter(vm, name, vm.objects.bytes(nonNull(value)), longest + 1),
  },
  'attach(Ljava/lang/String;II)Ljava/nio/ByteBuffer;': { throws: refuseAttach },
  'attach0(I)Ljava/nio/ByteBuffer;': { throws: refuseAttach },
  'highResCounter()J': { reads: (vm) => BigInt(Math.floor(vm.scheduler.now() * 1e6)) },
  'highResFrequency()J': { pure: () => 1_000_000_000n },
});
