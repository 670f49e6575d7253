// Lets go of what JavaScript holds for a Java object, once that has been collected.
import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';

class Disposals {
  readonly actions = new Map<bigint, () => void>();
  last = 0n;
}

export function* disposeWith(vm: Runtime, referent: ObjectReference, action: () => void): Task {
  const disposals = vm.state(Disposals);
  disposals.actions.set(++disposals.last, action);
  const addRecord = vm.method('sun/java2d/Disposer', 'addRecord', '(Ljava/lang/Object;JJ)V');
  yield* vm.call(addRecord, referent, 0n, disposals.last);
}

export const disposerMethods = libraryClass('sun/java2d/DefaultDisposerRecord', {
  'static invokeNativeDispose(JJ)V': {
    writes(vm, _, id) {
      const { actions } = vm.state(Disposals);
      actions.get(id)?.();
      actions.delete(id);
    },
  },
});
