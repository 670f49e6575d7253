import type { Task } from '@tazza/loader';
import { libraryClass, type Runtime } from '@tazza/runtime';
import { errorNumber } from '../../../hosts/errors.ts';
import { OpenFile } from '../../../hosts/index.ts';
import { Descriptors, fileAs } from '../../../posix/descriptors.ts';
import { ALWAYS_POLLED, Epoll, POLLNVAL } from '../../../posix/epoll.ts';
import { asIoException, failing } from '../../../posix/failures.ts';
import { linearAddress } from '../../../support/raw-memory.ts';
import { withStatus } from './io-status.ts';

/** An event is two ints: its bits, and the descriptor. So is a `struct pollfd`, the other way round. */
const EVENT_BYTES = 8;

function wordsAt(vm: Runtime, address: bigint, events: number): Int32Array {
  const start = linearAddress(vm, address, events * EVENT_BYTES) >>> 2;
  return vm.memory.i32.subarray(start, start + 2 * events);
}

function wait(vm: Runtime, fd: number, address: bigint, most: number, timeout: number): Task<number> {
  const epoll = fileAs(vm, fd, Epoll);
  return vm.state(Descriptors).waitUntil(
    () => [epoll],
    timeout,
    () => epoll.collect(wordsAt(vm, address, most)),
  );
}

/** `poll` over an array of `struct pollfd`: a descriptor, then the bits asked for and the bits found, 16 of each. */
function poll(vm: Runtime, address: bigint, count: number, timeout: number): Task<number> {
  const descriptors = vm.state(Descriptors);
  const words = wordsAt(vm, address, count);
  const files = (): (OpenFile | undefined)[] =>
    Array.from({ length: count }, (_, i) => descriptors.find(words[2 * i])?.file);
  const isReady = (file: OpenFile | undefined, i: number): boolean => {
    const asked = words[2 * i + 1] & 0xffff;
    const found = file ? file.poll() & (asked | ALWAYS_POLLED) : POLLNVAL;
    words[2 * i + 1] = asked | (found << 16);
    return found !== 0;
  };
  return descriptors.waitUntil(
    () => files() as OpenFile[],
    timeout,
    () => files().filter(isReady).length,
  );
}

export const epollMethods = [
  libraryClass(
    'sun/nio/ch/EPoll',
    {
      'static eventSize()I': { pure: () => EVENT_BYTES },
      'static eventsOffset()I': { pure: () => 0 },
      'static dataOffset()I': { pure: () => 4 },
      'static create()I': { throws: (vm) => vm.state(Descriptors).add(new Epoll(vm.state(Descriptors))) },
      'static wait(IJII)I': { blocks: wait },
    },
    failing(withStatus(asIoException)),
  ),
  libraryClass(
    'sun/nio/ch/EPoll',
    {
      'static ctl(IIII)I': {
        throws: (vm, epoll, operation, fd, events) => (fileAs(vm, epoll, Epoll).control(operation, fd, events), 0),
      },
    },
    failing(errorNumber),
  ),
  libraryClass(
    'sun/nio/ch/PollSelectorImpl',
    { 'static poll(JII)I': { blocks: poll } },
    failing(withStatus(asIoException)),
  ),
];
