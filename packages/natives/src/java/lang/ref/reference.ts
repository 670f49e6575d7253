import { Shape } from '@tazza/heap-gc';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { nothingToDo } from '../../../support/common.ts';

/** The referent's word is read and cleared without a barrier, which would keep it alive. */
function referentIndex({ objects }: Runtime, reference: number): number {
  return (reference + objects.classOf(reference).word(Shape.extraA)) >>> 2;
}

const referent = {
  refersTo0: (vm: Runtime, reference: number, object: number) => vm.memory.u32[referentIndex(vm, reference)] === object,
  clear0(vm: Runtime, reference: number): void {
    vm.memory.u32[referentIndex(vm, reference)] = 0;
  },
};

export const referenceNatives: NativeTable = {
  'java/lang/ref/Reference': {
    ...referent,
    waitForReferencePendingList: (vm) => vm.collector.awaitPendingReferences(),
    hasReferencePendingList: (vm) => vm.collector.hasPendingReferences,
    getAndClearReferencePendingList: (vm) => vm.collector.takePendingReferences(),
  },
  'java/lang/ref/PhantomReference': referent,
  'java/lang/ref/Finalizer': {
    isFinalizationEnabled: (vm) => !vm.options.loading.ignoresFinalizers,
    reportComplete: nothingToDo,
  },
};
