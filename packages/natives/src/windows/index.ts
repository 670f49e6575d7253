// The natives of OpenJDK's classes for Windows, which are laid over Linux's library there.
import { type LibraryClass, libraryClass } from '@tazza/runtime';
import { builtInLibrary } from '../jdk/internal/loader/native-libraries.ts';
import { channelFactoryMethods } from './channel-factory.ts';
import { directoryChangeMethods } from './directory-changes.ts';
import { fileStreamMethods } from './file-streams.ts';
import { nativeDispatcherMethods } from './native-dispatcher.ts';
import { processMethods } from './process-impl.ts';
import { securityMethods } from './security.ts';
import { winNtFileSystemMethods } from './win-nt-file-system.ts';

/** The most that `getRandomValues` fills at once. */
const LARGEST_RANDOM = 65536;

/** For a host whose paths are Windows'. They go before `natives`, some of which they replace. */
export const windowsNatives: readonly LibraryClass[] = [
  ...channelFactoryMethods,
  directoryChangeMethods,
  ...fileStreamMethods,
  ...nativeDispatcherMethods,
  ...processMethods,
  securityMethods,
  ...winNtFileSystemMethods,
  libraryClass('jdk/internal/util/OperatingSystem', {
    // `current` stays Linux: by that the library picks classes, of which it has only Linux's.
    'static isWindows()Z': { reason: 'by this the library spells paths', pure: () => true },
  }),
  libraryClass('java/lang/System', {
    'static mapLibraryName(Ljava/lang/String;)Ljava/lang/String;': {
      throws: ({ strings }, name) => strings.create(`${strings.read(name)}.dll`),
    },
  }),
  libraryClass('jdk/internal/loader/NativeLibraries', {
    'static findBuiltinLib(Ljava/lang/String;)Ljava/lang/String;': {
      blocks: (vm, file) => builtInLibrary(vm, /^(.+)\.dll$/.exec(vm.strings.read(file))?.[1] ?? ''),
    },
  }),
  libraryClass('sun/security/provider/NativeSeedGenerator', {
    'static nativeGenerateSeed([B)Z': {
      writes(vm, array) {
        const seed = new Uint8Array(vm.objects.length(array));
        for (let at = 0; at < seed.length; at += LARGEST_RANDOM) {
          crypto.getRandomValues(seed.subarray(at, at + LARGEST_RANDOM));
        }
        vm.objects.bytes(array).set(seed);
        return true;
      },
    },
  }),
];
