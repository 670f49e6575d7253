import type { Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { completed, fileAt } from '../../../posix/descriptors.ts';
import { failing } from '../../../posix/failures.ts';
import { onFile } from '../../../posix/slow-calls.ts';
import { readSome, writeFully } from '../../../posix/transfers.ts';
import { linearAddress } from '../../../support/raw-memory.ts';
import { asUnixException, throwUnixException } from './unix-exception.ts';

const COPY_CHUNK = 1 << 20;
const ECANCELED = 125;

/** Other threads run between chunks, and one of them may cancel. */
export function* copy(vm: Runtime, to: number, from: number, cancel: bigint): Task {
  const { size } = yield* onFile(vm, fileAt(vm, from), 'status');
  const chunk = new Uint8Array(Math.min(Math.max(Number(size), 8192), COPY_CHUNK));
  for (;;) {
    const count = yield* completed(readSome(vm, from, chunk.length, () => chunk));
    if (count < 0) return;
    yield* completed(writeFully(vm, to, count, () => chunk.subarray(0, count)));
    vm.fuel.spend(count);
    yield* vm.fuel.pause();
    if (cancel !== 0n && vm.memory.i32[linearAddress(vm, cancel, 4) >>> 2] !== 0)
      yield* throwUnixException(vm, ECANCELED);
  }
}

export const copyFileMethods = libraryClass(
  ['sun/nio/fs/UnixCopyFile', 'sun/nio/fs/UnixFileSystem'],
  {
    'static transfer(IIJ)V': { blocks: copy },
    'static bufferedCopy0(IIJIJ)V': { blocks: (vm, to, from, _buffer, _size, cancel) => copy(vm, to, from, cancel) },
  },
  failing(asUnixException),
);
