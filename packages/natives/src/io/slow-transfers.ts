// Reads and writes of disk files that would hold up every thread, and so run on another thread of the host.
import type { Task } from '@tazza/loader/internal';
import type { Runtime } from '@tazza/runtime/internal';
import { Host, type OpenFile, SystemError, type Transfer } from '../host/index.ts';
import { Descriptors } from './descriptors.ts';
import { awaiting } from './failures.ts';

/** Objects move meanwhile, so the bytes pass through a buffer of up to this size. */
const LARGEST_PART = 4 * 2 ** 20;

/** A caller that cannot wait for the event loop, and a schedule that must repeat, leave no choice but to block. */
export function goesAside(vm: Runtime, file: OpenFile, kind: Transfer, length: number): boolean {
  return file.isSlow(kind, length) && vm.scheduler.isInTurn && !vm.provided(Host).eventLoop.advance;
}

/**
 * Moves `length` bytes, or fewer at the end of the file, and returns their count. `bytes` is asked again after each
 * wait. `onPart` hears of each count, for a caller that must know how far a failed write came.
 */
export function* transferAside(
  vm: Runtime,
  fd: number,
  kind: Transfer,
  bytes: () => Uint8Array,
  position?: number,
  onPart?: (count: number) => void,
): Task<number> {
  const descriptors = vm.state(Descriptors);
  const { file } = descriptors.get(fd);
  const { length } = bytes();
  const buffer = new Uint8Array(Math.min(length, LARGEST_PART));
  let done = 0;
  while (done < length) {
    if (descriptors.find(fd)?.file !== file) throw new SystemError('EBADF');
    const part = buffer.subarray(0, length - done);
    if (kind === 'write') part.set(bytes().subarray(done, done + part.length));
    const count = yield* awaiting(file.transfer(kind, part, position === undefined ? undefined : position + done));
    if (kind === 'read') bytes().set(part.subarray(0, count), done);
    done += count;
    onPart?.(count);
    if (kind === 'read' && count < part.length) break;
  }
  return done;
}

/** A read whose end of file is -1, as both `java.io` and `IOStatus` have it. */
export function* readAside(vm: Runtime, fd: number, bytes: () => Uint8Array, position?: number): Task<number> {
  return (yield* transferAside(vm, fd, 'read', bytes, position)) || -1;
}
