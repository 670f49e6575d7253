import type { ObjectReference } from '@tazza/heap-gc';
import { type HeapAccess, libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { Host } from '../../hosts/index.ts';
import { COPY_ARRAY } from './array-copy-intrinsic.ts';
import { arraycopy } from './array-copy.ts';
import { IDENTITY_HASH_CODE } from './object-intrinsics.ts';

export function currentTimeMillis(vm: Pick<Runtime, 'provided'>): number {
  return vm.provided(Host).currentTimeMillis();
}

/** `in`, `out` and `err` are final to Java code. */
function streamSetter(name: string): (vm: HeapAccess, stream: ObjectReference) => void {
  return (vm, stream) => vm.objects.setStatic(vm.classes.boot('java/lang/System'), name, stream);
}

export const systemMethods = libraryClass('java/lang/System', {
  'static registerNatives()V': NOTHING_TO_DO,
  'static arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V': { intrinsic: COPY_ARRAY, pauses: arraycopy },
  'static currentTimeMillis()J': { reads: currentTimeMillis },
  'static nanoTime()J': { reads: (vm) => vm.provided(Host).monotonicClock() },
  'static identityHashCode(Ljava/lang/Object;)I': {
    intrinsic: IDENTITY_HASH_CODE,
    writes: (vm, object) => (object === 0 ? 0 : vm.objects.identityHash(object)),
  },
  'static mapLibraryName(Ljava/lang/String;)Ljava/lang/String;': {
    throws: ({ strings }, name) => strings.create(`lib${strings.read(name)}.so`),
  },
  'static setIn0(Ljava/io/InputStream;)V': { writes: streamSetter('in') },
  'static setOut0(Ljava/io/PrintStream;)V': { writes: streamSetter('out') },
  'static setErr0(Ljava/io/PrintStream;)V': { writes: streamSetter('err') },
});
