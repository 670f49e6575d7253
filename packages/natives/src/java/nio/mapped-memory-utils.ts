import { libraryClass, NOTHING_TO_DO } from '@tazza/runtime';
import { asIoException, failing } from '../../posix/failures.ts';
import { forceMapping } from '../../posix/mappings.ts';

export const mappedMemoryMethods = libraryClass(
  'java/nio/MappedMemoryUtils',
  {
    'static registerNatives()V': NOTHING_TO_DO,
    'static force0(Ljava/io/FileDescriptor;JJ)V': {
      blocks: (vm, _descriptor, address, count) => forceMapping(vm, address, count),
    },
    // The specification makes all three hints. After `load0` the library touches every page itself.
    'static isLoaded0(JJJ)Z': { pure: () => true },
    'static load0|unload0(JJ)V': NOTHING_TO_DO,
  },
  failing(asIoException),
);
