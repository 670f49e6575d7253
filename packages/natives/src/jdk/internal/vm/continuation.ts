import { Continuations, libraryClass, type Runtime } from '@tazza/runtime';

/** The class's initializer has made them. */
const continuationsOf = (vm: Runtime): Continuations => vm.continuations as Continuations;

export const continuationMethods = libraryClass('jdk/internal/vm/Continuation', {
  'static registerNatives()V': { allocates: (vm) => void (vm.continuations = new Continuations(vm)) },
  'static enterSpecial(Ljdk/internal/vm/Continuation;ZZ)V': {
    blocks: (vm, continuation, hasStarted, isVirtual) =>
      continuationsOf(vm).enter(continuation, hasStarted !== 0, isVirtual !== 0),
  },
  'static doYield()I': { blocks: (vm) => continuationsOf(vm).yield() },
  'static isPinned0(Ljdk/internal/vm/ContinuationScope;)I': {
    walksStack: (vm, scope) => continuationsOf(vm).pinnedWithin(scope),
  },
  'static pin()V': { throws: (vm) => continuationsOf(vm).pin(1) },
  'static unpin()V': { throws: (vm) => continuationsOf(vm).pin(-1) },
});
