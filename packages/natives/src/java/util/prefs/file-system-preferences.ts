import type { ObjectReference } from '@tazza/heap-gc';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { codeOf, errorNumber } from '../../../hosts/errors.ts';
import { SystemError } from '../../../hosts/index.ts';
import { Descriptors } from '../../../posix/descriptors.ts';
import { failing } from '../../../posix/failures.ts';
import { filesOf } from '../../../posix/files.ts';
import { newInts } from '../../../support/arrays.ts';

/** Returns a descriptor, or 0 and an `errno`. */
function lockPreferences(vm: Runtime, name: ObjectReference, mode: number, isShared: number): ObjectReference {
  try {
    const file = filesOf(vm).open(
      vm.strings.read(name),
      isShared ? { read: true } : { write: true, create: true, mode },
    );
    if (file.tryLock(isShared ? 'shared' : 'exclusive', 0n, 0n))
      return newInts(vm, [vm.state(Descriptors).add(file), 0]);
    file.close();
    throw new SystemError('EAGAIN');
  } catch (error) {
    return newInts(vm, [0, errorNumber(codeOf(error))]);
  }
}

export const preferencesMethods = libraryClass(
  'java/util/prefs/FileSystemPreferences',
  {
    'static lockFile0(Ljava/lang/String;IZ)[I': { throws: lockPreferences },
    'static unlockFile0(I)I': { throws: (vm, fd) => (vm.state(Descriptors).close(fd), 0) },
    'static chmod(Ljava/lang/String;I)I': {
      throws: (vm, name, mode) => (filesOf(vm).setMode(vm.strings.read(name), mode), 0),
    },
  },
  failing(errorNumber),
);
