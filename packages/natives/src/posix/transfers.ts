// `open`, `read` and `write`, which block the current thread alone.
import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { codeOf } from '../hosts/errors.ts';
import { FileType, type OpenFile, type OpenOptions, typeOf } from '../hosts/index.ts';
import { Descriptors, transferred } from './descriptors.ts';
import { goesAside, onFile, onPath, readAside, transferAside } from './slow-calls.ts';

export const LARGEST_INT = 2 ** 31 - 1;
/** How often to look again whether an `open` can end, in milliseconds. */
const OPEN_POLL = 5;

function* isNamedPipe(vm: Runtime, path: string): Task<boolean> {
  const status = yield* onPath(vm, 'status', path, true);
  return status !== undefined && typeOf(status) === FileType.Pipe;
}

/** Waits as POSIX's `open` does: for the other end of a named pipe, and for another process to give up its lease. */
export function* openFile(vm: Runtime, path: string, options: OpenOptions): Task<OpenFile> {
  const descriptors = vm.state(Descriptors);
  for (;;) {
    try {
      descriptors.checkRoom();
      const file = yield* onPath(vm, 'open', path, options);
      // A synchronous caller may be the one who is to write. Its first read waits instead.
      while (vm.scheduler.isInTurn && file.hasPeer?.() === false) yield* descriptors.wait([], OPEN_POLL);
      return file;
    } catch (error) {
      const code = codeOf(error);
      if (code !== 'EAGAIN' && !(code === 'ENXIO' && (yield* isNamedPipe(vm, path)))) throw error;
      yield* descriptors.wait([], OPEN_POLL);
    }
  }
}

/** The count, or -1 at the end. `bytes` is asked again after each wait, since an array may have moved. */
export function readSome(vm: Runtime, fd: number, length: number, bytes: () => Uint8Array): number | Task<number> {
  const descriptors = vm.state(Descriptors);
  if (goesAside(vm, descriptors.get(fd).file, 'read', length)) return readAside(vm, fd, bytes);
  return descriptors.perform(fd, (file) => {
    const count = file.read(bytes());
    return count === 0 ? -1 : transferred(count);
  });
}

/** Writes all the bytes, and gives their count. `bytes` is asked again after each wait. */
export function writeFully(vm: Runtime, fd: number, length: number, bytes: () => Uint8Array): number | Task<number> {
  const descriptors = vm.state(Descriptors);
  if (goesAside(vm, descriptors.get(fd).file, 'write', length)) return transferAside(vm, fd, 'write', bytes);
  let done = 0;
  return descriptors.perform(fd, (file) => {
    while (done < length) {
      const count = file.write(done === 0 ? bytes() : bytes().subarray(done));
      if (count < 0) return undefined;
      done += count;
    }
    return done;
  });
}

/** A terminal is read only while it is watched, so it gets a turn of the event loop to say what has been typed. */
export function* availableAt(vm: Runtime, fd: number): Task<number> {
  const descriptors = vm.state(Descriptors);
  const { file } = descriptors.get(fd);
  const count = yield* onFile(vm, file, 'available');
  if (count > 0 || file.type === FileType.Regular) return Math.min(count, LARGEST_INT);
  yield* descriptors.wait([file], 0);
  return descriptors.find(fd)?.file === file ? Math.min(file.available(), LARGEST_INT) : 0;
}
