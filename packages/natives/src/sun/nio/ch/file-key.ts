import { libraryClass, NOTHING_TO_DO } from '@tazza/runtime';
import { fileOf } from '../../../java/io/file-descriptor.ts';
import { asIoException, failing } from '../../../posix/failures.ts';
import { onFile } from '../../../posix/slow-calls.ts';
import { longsOf } from '../../../support/arrays.ts';

export const fileKeyMethods = libraryClass(
  'sun/nio/ch/FileKey',
  {
    'static initIDs()V': NOTHING_TO_DO,
    'init(Ljava/io/FileDescriptor;)V': {
      *blocks(vm, object, descriptor) {
        const key = vm.handle(object);
        const { dev, ino } = yield* onFile(vm, fileOf(vm, descriptor), 'status');
        vm.objects.set(key.object, 'st_dev', dev);
        vm.objects.set(key.object, 'st_ino', ino);
      },
    },
    'static init(Ljava/io/FileDescriptor;[J)V': {
      *blocks(vm, descriptor, array) {
        const into = vm.handle(array);
        const { dev, ino } = yield* onFile(vm, fileOf(vm, descriptor), 'status');
        longsOf(vm, into.object).set([dev, ino]);
      },
    },
  },
  failing(asIoException),
);
