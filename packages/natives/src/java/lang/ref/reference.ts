import { type ObjectReference, Shape, type Slot, slotAt } from '@tazza/heap-gc';
import { type HeapAccess, libraryClass, NOTHING_TO_DO } from '@tazza/runtime';

/** The referent's word is read and cleared without a barrier, which would keep it alive. */
function referentSlot({ objects }: HeapAccess, reference: ObjectReference): Slot {
  return slotAt(reference, objects.classOf(reference).word(Shape.extraA));
}

function refersTo(vm: HeapAccess, reference: ObjectReference, object: ObjectReference): boolean {
  return vm.memory.reference(referentSlot(vm, reference)) === object;
}

function clear(vm: HeapAccess, reference: ObjectReference): void {
  vm.memory.setReference(referentSlot(vm, reference), 0);
}

export const referenceMethods = libraryClass('java/lang/ref/Reference', {
  'refersTo0(Ljava/lang/Object;)Z': { reads: refersTo },
  'clear0()V': { writes: clear },
  'static waitForReferencePendingList()V': { blocks: (vm) => vm.collector.awaitPendingReferences() },
  'static hasReferencePendingList()Z': { reads: (vm) => vm.collector.hasPendingReferences },
  'static getAndClearReferencePendingList()Ljava/lang/ref/Reference;': {
    writes: (vm) => vm.collector.takePendingReferences(),
  },
});

export const phantomReferenceMethods = libraryClass('java/lang/ref/PhantomReference', {
  'refersTo0(Ljava/lang/Object;)Z': { reads: refersTo },
  'clear0()V': { writes: clear },
});

export const finalizerMethods = libraryClass('java/lang/ref/Finalizer', {
  'static isFinalizationEnabled()Z': { reads: (vm) => !vm.classes.options.ignoresFinalizers },
  'static reportComplete(Ljava/lang/Object;)V': NOTHING_TO_DO,
});
