import type { ObjectReference } from '@tazza/heap-gc';
import { libraryClass, NOTHING_TO_DO, type Runtime } from '@tazza/runtime';
import { failing } from '../../../posix/failures.ts';
import { readLines } from '../../../posix/files.ts';
import { closeListing, Listings } from '../../../posix/listings.ts';
import { newByteString, readCString } from '../../../posix/text.ts';
import { asUnixException } from './unix-exception.ts';

/** The result of `directCopy0` that asks for `bufferedCopy0` instead. */
const UNSUPPORTED = -4;

/** Only Linux has the table, without which `Files.getFileStore` would fail. Sizes are asked of the path itself. */
function mountTable(vm: Runtime, path: string): string[] {
  const lines = readLines(vm, path);
  return lines.length > 0 ? lines : ['rootfs / rootfs rw 0 0'];
}

function nextMount(vm: Runtime, id: bigint, entry: ObjectReference): number {
  const line = vm.state(Listings).next(id);
  if (line === undefined) return -1;
  // Blanks in a field are written in octal.
  const fields = line
    .split(' ')
    .map((field) => field.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(parseInt(code, 8))));
  ['name', 'dir', 'fstype', 'opts'].forEach((name, i) =>
    vm.objects.set(entry, name, newByteString(vm, fields[i] ?? '')),
  );
  return 0;
}

export const linuxDispatcherMethods = libraryClass(
  'sun/nio/fs/LinuxNativeDispatcher',
  {
    'static init()V': NOTHING_TO_DO,
    'static setmntent0(JJ)J': {
      callsJava: (vm, path) => vm.state(Listings).open(mountTable(vm, readCString(vm, path))),
    },
    'static getmntent0(JLsun/nio/fs/UnixMountEntry;JI)I': { callsJava: nextMount },
    'static endmntent(J)V': { blocks: closeListing },
    // Advice may be ignored.
    'static posix_fadvise(IJJI)I': { pure: () => 0 },
    'static directCopy0(IIJ)I': { pure: () => UNSUPPORTED },
  },
  failing(asUnixException),
);
