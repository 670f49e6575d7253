import type { Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { Host } from '../../hosts/index.ts';
import { libraryFlags } from '../../support/flags.ts';
import { arraycopy } from './array-copy.ts';
import { nothingToDo, stringArray } from '../../support/common.ts';
import { Settings } from '../../support/settings.ts';

const NANOSECONDS = 1_000_000_000n;
/** `VM.getNanoTimeAdjustment` answers -1 for an offset that is this many seconds away. */
const FARTHEST_OFFSET = 2n ** 32n;

export function currentTimeMillis(vm: Runtime): number {
  return vm.provided(Host).currentTimeMillis();
}

function getNanoTimeAdjustment(vm: Runtime, offsetInSeconds: bigint): bigint {
  const now = vm.provided(Host).wallClock();
  const seconds = now / NANOSECONDS - offsetInSeconds;
  return seconds >= FARTHEST_OFFSET || seconds <= -FARTHEST_OFFSET ? -1n : now - offsetInSeconds * NANOSECONDS;
}

/** `in`, `out` and `err` are final to Java code. */
function streamSetter(name: string): (vm: Runtime, stream: number) => void {
  return (vm, stream) => vm.objects.setStatic(vm.classes.boot('java/lang/System'), name, stream);
}

function* gc(vm: Runtime): Task {
  if (!libraryFlags.read(vm.provided(Settings).flags).DisableExplicitGC)
    yield* vm.collector.collectFully('System.gc()');
}

export const systemNatives: NativeTable = {
  'java/lang/System': {
    registerNatives: nothingToDo,
    arraycopy,
    currentTimeMillis,
    nanoTime: (vm) => vm.provided(Host).monotonicClock(),
    identityHashCode: (vm, object: number) => (object === 0 ? 0 : vm.objects.identityHash(object)),
    setIn0: streamSetter('in'),
    setOut0: streamSetter('out'),
    setErr0: streamSetter('err'),
  },
  'java/lang/Runtime': {
    availableProcessors: (vm) => vm.provided(Settings).processors,
    maxMemory: ({ heap }) => heap.maxSize,
    // An exhausted heap has overflowed into the VM's reserve, which the program knows nothing of.
    totalMemory: ({ heap }) => Math.min(heap.committed, heap.maxSize),
    freeMemory: ({ heap }) => heap.committed - heap.used,
    gc,
  },
  'java/lang/Shutdown': {
    beforeHalt: nothingToDo,
    halt0: (vm, status: number) => vm.scheduler.halt(status),
  },
  'jdk/internal/misc/VM': {
    initialize: nothingToDo,
    getNanoTimeAdjustment,
    getRuntimeArguments: (vm) => stringArray(vm, vm.provided(Settings).vmArguments),
    getuid: (vm) => vm.provided(Host).identity().user,
    geteuid: (vm) => vm.provided(Host).identity().effectiveUser,
    getgid: (vm) => vm.provided(Host).identity().group,
    getegid: (vm) => vm.provided(Host).identity().effectiveGroup,
  },
  'jdk/internal/misc/PreviewFeatures': { isPreviewEnabled: (vm) => vm.options.loading.enablePreview },
  'jdk/internal/vm/VMSupport': {
    getVMTemporaryDirectory: (vm) => vm.strings.create(vm.provided(Host).platform().temporaryDirectory),
  },
};
