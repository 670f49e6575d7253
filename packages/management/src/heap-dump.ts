import type { Task } from '@tazza/loader';
import { asIoException, failing, filesOf, readPath } from '@tazza/natives';
import { libraryClass, type Runtime, SAFEPOINT } from '@tazza/runtime';
import { Diagnostics } from './diagnostics.ts';

/** Only its owner may read a dump, since a heap holds secrets. */
const OWNER_ONLY = 0o600;

/** Returns the size of the file. A dump never has objects that nothing refers to; `isLive` drops those held only weakly. */
export function* dumpHeap(vm: Runtime, path: string, isLive: boolean, replaces = false): Task<number> {
  const options = { write: true, create: true, exclusive: !replaces, truncate: replaces, mode: OWNER_ONLY };
  const file = filesOf(vm).open(path, options);
  let size = 0;
  try {
    if (isLive) yield* vm.collector.collectFully('Heap Dump Initiated GC');
    else yield SAFEPOINT;
    vm.provided(Diagnostics).writeHeapDump((bytes) => {
      for (let done = 0; done < bytes.length;) done += Math.max(file.write(bytes.subarray(done)), 0);
      size += bytes.length;
    });
  } finally {
    file.close();
  }
  return size;
}

export const heapDumpMethods = libraryClass(
  'com/sun/management/internal/HotSpotDiagnostic',
  {
    'dumpHeap0(Ljava/lang/String;Z)V': {
      callsJava: (vm, _, path, isLive) => dumpHeap(vm, readPath(vm, path), isLive !== 0),
    },
  },
  failing(asIoException),
);
