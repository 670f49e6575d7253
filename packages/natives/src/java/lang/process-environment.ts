import type { ObjectReference } from '@tazza/heap-gc';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { Host } from '../../hosts/index.ts';
import { newByteString } from '../../posix/text.ts';

function environ(vm: Runtime): ObjectReference {
  const texts = Object.entries(vm.provided(Host).environment()).flat();
  return vm.objects.arrayOf(
    '[[B',
    texts.map((text) => newByteString(vm, text)),
  );
}

export const processEnvironmentMethods = libraryClass('java/lang/ProcessEnvironment', {
  'static environ()[[B': { allocates: environ },
});
