// The reads and writes of the dispatchers, to and from raw memory.
import type { ObjectReference } from '@tazza/heap-gc';
import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { type OpenFile, SystemError } from '../../../hosts/index.ts';
import { fdOf, fileOf } from '../../../java/io/file-descriptor.ts';
import { Descriptors, transferred } from '../../../posix/descriptors.ts';
import { translated, type Translation } from '../../../posix/failures.ts';
import { goesAside, readAside, transferAside } from '../../../posix/slow-calls.ts';
import { linearAddress, rawBytes } from '../../../support/raw-memory.ts';
import { IoStatus } from './io-status.ts';

const IOVEC_BYTES = 16;
const GATHERED = 65536;
/** Others may append to the same file, and must not come between the buffers of one write. */
const GATHERED_RECORD = 4 * 2 ** 20;

/** The buffers that an array of `struct iovec` describes. */
export function vectors(vm: Runtime, address: bigint, count: number): Uint8Array[] {
  const { view } = vm.memory;
  const start = linearAddress(vm, address, count * IOVEC_BYTES);
  return Array.from({ length: count }, (_, i) =>
    rawBytes(vm, view.getBigInt64(start + i * IOVEC_BYTES, true), view.getInt32(start + i * IOVEC_BYTES + 8, true)),
  );
}

function totalLength(buffers: readonly Uint8Array[]): number {
  return buffers.reduce((sum, { length }) => sum + length, 0);
}

export function gather(buffers: readonly Uint8Array[]): Uint8Array {
  const all = new Uint8Array(totalLength(buffers));
  buffers.reduce((at, buffer) => (all.set(buffer, at), at + buffer.length), 0);
  return all;
}

/** Moves buffer after buffer until one moves short. */
function transferEach(buffers: readonly Uint8Array[], move: (buffer: Uint8Array) => number): number {
  let total = 0;
  for (const buffer of buffers.filter(({ length }) => length > 0)) {
    const count = move(buffer);
    if (count <= 0) return total || count;
    total += count;
    if (count < buffer.length) break;
  }
  return total;
}

function reading(vm: Runtime, descriptor: ObjectReference, read: (file: OpenFile) => number): number | Task<number> {
  const attempt = (file: OpenFile): number | undefined => {
    const count = read(file);
    return count === 0 ? IoStatus.End : transferred(count);
  };
  return vm.state(Descriptors).perform(fdOf(vm, descriptor), attempt, IoStatus.Unavailable);
}

export function readChannel(
  vm: Runtime,
  descriptor: ObjectReference,
  into: Uint8Array,
  position?: number,
): number | Task<number> {
  if (into.length > 0 && goesAside(vm, fileOf(vm, descriptor), 'read', into.length))
    return readAside(vm, fdOf(vm, descriptor), into, position);
  return reading(vm, descriptor, (file) => file.read(into, position));
}

function* readEachAside(vm: Runtime, fd: number, buffers: readonly Uint8Array[]): Task<number> {
  let total = 0;
  for (const buffer of buffers) {
    const count = yield* transferAside(vm, fd, 'read', buffer);
    total += count;
    if (count < buffer.length) break;
  }
  return total || IoStatus.End;
}

function scatter(vm: Runtime, descriptor: ObjectReference, buffers: readonly Uint8Array[]): number | Task<number> {
  if (goesAside(vm, fileOf(vm, descriptor), 'read', totalLength(buffers)))
    return readEachAside(vm, fdOf(vm, descriptor), buffers);
  return reading(vm, descriptor, (file) => transferEach(buffers, (buffer) => file.read(buffer)));
}

/** A blocking write takes all the bytes unless it is cut short, and then says how many it took. */
export function writeChannel(
  vm: Runtime,
  descriptor: ObjectReference,
  given: Uint8Array[],
  position?: number,
): number | Task<number> {
  const descriptors = vm.state(Descriptors);
  const fd = fdOf(vm, descriptor);
  const { file: target, isBlocking } = descriptors.get(fd);
  const length = totalLength(given);
  // Small buffers go out together, so that a socket sends a header and its body in one packet.
  const most = target.isAppending ? GATHERED_RECORD : GATHERED;
  const buffers = given.length > 1 && length <= most ? [gather(given)] : given;
  let [done, index] = [0, 0];
  const attempt = (file: OpenFile): number | undefined => {
    while (done < length) {
      while (buffers[index].length === 0) index++;
      const count = file.write(buffers[index], position === undefined ? undefined : position + done);
      if (count < 0) return done > 0 && !isBlocking ? done : undefined;
      buffers[index] = buffers[index].subarray(count);
      done += count;
    }
    return done;
  };
  const partial: Translation = (code) => {
    if (done === 0) throw new SystemError(code);
    return done;
  };
  function* aside(): Task<number> {
    for (const buffer of buffers) {
      const place = position === undefined ? undefined : position + done;
      yield* transferAside(vm, fd, 'write', buffer, place, (count) => (done += count));
    }
    return done;
  }
  const start = (): number | Task<number> =>
    goesAside(vm, target, 'write', length) ? aside() : descriptors.perform(fd, attempt, IoStatus.Unavailable);
  return translated(partial, start)(vm) as number | Task<number>;
}

/** `read0` */
export function readRaw(
  vm: Runtime,
  descriptor: ObjectReference,
  address: bigint,
  length: number,
): number | Task<number> {
  return readChannel(vm, descriptor, rawBytes(vm, address, length));
}

/** `readv0` */
export function readVectors(
  vm: Runtime,
  descriptor: ObjectReference,
  address: bigint,
  count: number,
): number | Task<number> {
  return scatter(vm, descriptor, vectors(vm, address, count));
}

/** `write0` */
export function writeRaw(
  vm: Runtime,
  descriptor: ObjectReference,
  address: bigint,
  length: number,
): number | Task<number> {
  return writeChannel(vm, descriptor, [rawBytes(vm, address, length)]);
}

/** `writev0` */
export function writeVectors(
  vm: Runtime,
  descriptor: ObjectReference,
  address: bigint,
  count: number,
): number | Task<number> {
  return writeChannel(vm, descriptor, vectors(vm, address, count));
}
