// How the streams of `java.io` open a file. All else that they do is as on Linux.
import type { ObjectReference } from '@tazza/heap-gc';
import { JavaError, type Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { codeOf } from '../hosts/errors.ts';
import type { OpenOptions } from '../hosts/index.ts';
import { randomAccessOptions } from '../java/io/random-access-file.ts';
import { Descriptors } from '../posix/descriptors.ts';
import { onPath } from '../posix/slow-calls.ts';
import { openFile } from '../posix/transfers.ts';
import { describeWin32Error, Win32Error, win32Error } from './errors.ts';
import { attempting, fullPathOf, isDirectory, refuseDirectory } from './files.ts';
import { hostPath, parentOf } from './paths.ts';

/** The mode of `RandomAccessFile` with which `ZipFile` has a file deleted. */
const TEMPORARY = 16;

/** Gives a descriptor. */
export function* openOrNotFound(vm: Runtime, path: string, options: OpenOptions): Task<number> {
  try {
    return vm.state(Descriptors).add(refuseDirectory(yield* openFile(vm, hostPath(path), options)));
  } catch (failure) {
    let error = win32Error(codeOf(failure));
    if (error === Win32Error.FileNotFound) {
      const parent = yield* attempting(onPath(vm, 'status', parentOf(fullPathOf(vm, path)), true));
      if (path === '' || !isDirectory(parent)) error = Win32Error.PathNotFound;
    }
    throw new JavaError('java/io/FileNotFoundException', `${path} (${describeWin32Error(error)})`);
  }
}

function* open(vm: Runtime, stream: ObjectReference, name: ObjectReference, options: OpenOptions, mode = 0): Task {
  const descriptor = vm.handle(vm.objects.getReference(stream, 'fd'));
  const path = vm.strings.read(name);
  const fd = yield* openOrNotFound(vm, path, options);
  vm.objects.set(descriptor.object, 'fd', fd);
  vm.objects.set(descriptor.object, 'append', options.append === true);
  if (mode & TEMPORARY) yield* attempting(onPath(vm, 'unlink', path));
}

export const fileStreamMethods = [
  libraryClass('java/io/FileInputStream', {
    'open0(Ljava/lang/String;)V': { blocks: (vm, stream, name) => open(vm, stream, name, { read: true }) },
  }),
  libraryClass('java/io/FileOutputStream', {
    'open0(Ljava/lang/String;Z)V': {
      blocks: (vm, stream, name, append) =>
        open(vm, stream, name, { write: true, create: true, append: append !== 0, truncate: !append }),
    },
  }),
  libraryClass('java/io/RandomAccessFile', {
    'open0(Ljava/lang/String;I)V': {
      blocks: (vm, stream, name, mode) => open(vm, stream, name, randomAccessOptions(mode), mode),
    },
  }),
];
