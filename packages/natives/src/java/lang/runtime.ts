import type { Task } from '@tazza/loader';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { libraryFlags } from '../../support/flags.ts';
import { Settings } from '../../support/settings.ts';

function* gc(vm: Runtime): Task {
  if (!libraryFlags.read(vm.provided(Settings).flags).DisableExplicitGC)
    yield* vm.collector.collectFully('System.gc()');
}

export const runtimeMethods = libraryClass('java/lang/Runtime', {
  'availableProcessors()I': { reads: (vm) => vm.provided(Settings).processors },
  'maxMemory()J': { reads: ({ heap }) => heap.maxSize },
  // An exhausted heap has overflowed into the VM's reserve, which the program knows nothing of.
  'totalMemory()J': { reads: ({ heap }) => Math.min(heap.committed, heap.maxSize) },
  'freeMemory()J': { reads: ({ heap }) => heap.committed - heap.used },
  'gc()V': { callsJava: gc },
});

export const shutdownMethods = libraryClass('java/lang/Shutdown', {
  'static beforeHalt()V': NOTHING_TO_DO,
  // The thread never runs again.
  'static halt0(I)V': { blocks: (vm, status) => vm.scheduler.halt(status) },
});
