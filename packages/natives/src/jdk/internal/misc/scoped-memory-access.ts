import type { ObjectReference } from '@tazza/heap-gc';
import { type Blocked, BLOCKED, libraryClass, NOTHING_TO_DO, type Runtime, type ThreadAccess } from '@tazza/runtime';

/**
 * The library has marked a shared arena as closed, and will free its memory. A thread that was pre-empted between its
 * check and its access must finish first.
 */
function closeScope(
  vm: ThreadAccess & Pick<Runtime, 'memory'>,
  _: ObjectReference,
  scope: ObjectReference,
): Blocked | true {
  for (const thread of vm.threads.all.values()) {
    if (thread === vm.thread) continue;
    for (const { method, fp } of thread.stack.frames()) {
      if (!method.hasVmAnnotation('Ljdk/internal/misc/ScopedMemoryAccess$Scoped;')) continue;
      if (!vm.memory.u32.subarray(fp >>> 2, (fp >>> 2) + method.argumentSlots).includes(scope)) continue;
      vm.scheduler.block(0);
      return BLOCKED;
    }
  }
  return true;
}

export const scopedMemoryAccessMethods = libraryClass('jdk/internal/misc/ScopedMemoryAccess', {
  'static registerNatives()V': NOTHING_TO_DO,
  'closeScope0(Ljdk/internal/misc/ScopedMemoryAccess$Scope;Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z':
    { blocks: closeScope },
  'closeScope0(Ljdk/internal/foreign/MemorySessionImpl;)Z': { blocks: closeScope },
  'closeScope0(Ljdk/internal/foreign/MemorySessionImpl;Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V': {
    blocks: closeScope,
  },
});
