import type { ObjectReference } from '@tazza/heap-gc';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { attempt } from '../../../hosts/errors.ts';
import { filesOf } from '../../../posix/files.ts';
import { Mappings } from '../../../posix/mappings.ts';

/** Null makes the library read the image as it does any file. */
function getNativeMap(vm: Runtime, path: ObjectReference): ObjectReference {
  vm.state(Mappings).image = attempt(() => filesOf(vm).status(vm.strings.read(path), true));
  return 0;
}

export const imageBufferMethods = libraryClass('jdk/internal/jimage/NativeImageBuffer', {
  'static getNativeMap(Ljava/lang/String;)Ljava/nio/ByteBuffer;': { throws: getNativeMap },
});
