// Parts of HotSpot that the library asks about. Each answer is the one that HotSpot gives with that part turned off.
import { langError, type Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nonNull, nothingToDo } from '../../../support/common.ts';
import { rawAddress } from '../../../support/raw-memory.ts';
import { Release } from '../../../support/release.ts';

const no = (): boolean => false;

/** A counter's storage: a direct buffer that is never freed. */
function newCounter(vm: Runtime, bytes: Uint8Array, size: number): Task<number> {
  const address = vm.area.native.allocateZeroed(size);
  if (address === 0) throw langError('OutOfMemoryError', 'no memory for a counter');
  vm.memory.u8.set(bytes.subarray(0, size), address);
  return vm.provided(Release).newDirectBuffer(rawAddress(address), size);
}

function refuseAttach(): never {
  throw langError('IllegalArgumentException', 'this VM shares no performance counters');
}

export const hotspotServiceNatives: NativeTable = {
  // Class data sharing
  'jdk/internal/misc/CDS': {
    getCDSConfigStatus: () => 0,
    isDumpingArchive0: no,
    isDumpingClassList0: no,
    isSharingEnabled0: no,
    needsClassInitBarrier0: no,
    getRandomSeedForDumping: () => 0n,
    initializeFromArchive: nothingToDo,
  },
  'jdk/internal/perf/Perf': {
    registerNatives: nothingToDo,
    createLong: (vm, _: number, name: number, _variability: number, _units: number, value: bigint) => (
      nonNull(name),
      newCounter(vm, new Uint8Array(BigInt64Array.of(value).buffer), 8)
    ),
    createByteArray: (
      vm,
      _: number,
      name: number,
      _variability: number,
      _units: number,
      value: number,
      size: number,
    ) => (nonNull(name), newCounter(vm, vm.objects.bytes(nonNull(value)), size)),
    attach: refuseAttach,
    attach0: refuseAttach,
    highResCounter: (vm) => BigInt(Math.floor(vm.scheduler.now() * 1e6)),
    highResFrequency: () => 1_000_000_000n,
  },
  'jdk/internal/vm/vector/VectorSupport': {
    registerNatives: () => 0,
    getMaxLaneCount: () => -1,
    getCPUFeatures: (vm) => vm.strings.create(''),
  },
};
