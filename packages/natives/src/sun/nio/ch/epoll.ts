import type { Task } from '@tazza/loader';
import type { NativeTable, Runtime } from '@tazza/runtime';
import { linearAddress } from '../../../support/raw-memory.ts';
import { errorNumber } from '../../../hosts/errors.ts';
import { FileType, OpenFile, Ready, SystemError, WOULD_BLOCK } from '../../../hosts/index.ts';
import { withStatus } from './file-dispatcher-impl.ts';
import { Descriptors, fileAt } from '../../../posix/descriptors.ts';
import { asIoException, translated, translatedAll } from '../../../posix/failures.ts';

const Operation = { Add: 1, Delete: 2, Modify: 3 } as const;
const ONE_SHOT = 1 << 30;
/** Reported whether or not they were asked for. */
export const ALWAYS_POLLED = Ready.Error | Ready.HangUp;
export const POLLNVAL = 32;
/** An event is two ints: its bits, and the descriptor. So is a `struct pollfd`, the other way round. */
const EVENT_BYTES = 8;

interface Interest {
  readonly fd: number;
  readonly file: OpenFile;
  readonly cancel: () => void;
  /** The bits to report. None once a one-shot interest has fired. */
  events: number;
  isStirred: boolean;
}

/** Linux's `epoll`, level-triggered. A wait costs time for the files that have stirred, not for all. */
class Epoll extends OpenFile {
  /** By descriptor. Arrays, because a server changes both for each request, and a `Map` would leave its tables behind. */
  private readonly interests: (Interest | undefined)[] = [];
  private stirred: Interest[] = [];
  private readonly descriptors: Descriptors;
  private readonly forget = (fd: number, file: OpenFile): void => {
    if (this.interests[fd]?.file === file) this.remove(fd);
  };

  constructor(descriptors: Descriptors) {
    super();
    this.descriptors = descriptors;
    descriptors.closeListeners.add(this.forget);
  }

  control(operation: number, fd: number, events: number): void {
    const { file } = this.descriptors.get(fd);
    if (file.type === FileType.Regular) throw new SystemError('EPERM');
    if ((this.interests[fd] !== undefined) === (operation === Operation.Add)) {
      throw new SystemError(operation === Operation.Add ? 'EEXIST' : 'ENOENT');
    }
    if (operation === Operation.Delete) return this.remove(fd);
    const interest: Interest = this.interests[fd] ?? {
      fd,
      file,
      events,
      isStirred: false,
      cancel: file.watch(() => this.stir(interest)),
    };
    interest.events = events | ALWAYS_POLLED;
    this.interests[fd] = interest;
    this.stir(interest);
  }

  /** Writes events into `words` and returns their count. What it reports goes to the back, so that none starves. */
  collect(words: Int32Array): number {
    let count = 0;
    let looked = 0;
    const again = [];
    while (looked < this.stirred.length && 2 * count < words.length) {
      const interest = this.stirred[looked++];
      const ready = interest.file.poll() & interest.events;
      if (ready !== 0) words.set([ready, interest.fd], 2 * count++);
      if (ready !== 0 && interest.events & ONE_SHOT) interest.events = 0;
      interest.isStirred = ready !== 0 && interest.events !== 0;
      if (interest.isStirred) again.push(interest);
    }
    this.stirred = this.stirred.slice(looked).concat(again);
    return count;
  }

  override poll(): number {
    return this.stirred.some(({ file, events }) => file.poll() & events) ? Ready.In : 0;
  }

  close(): void {
    this.descriptors.closeListeners.delete(this.forget);
    for (const interest of this.interests) if (interest) this.remove(interest.fd);
  }

  private stir(interest: Interest): void {
    if ((interest.file.poll() & interest.events) === 0) return;
    if (!interest.isStirred) this.stirred.push(interest);
    interest.isStirred = true;
    this.notify();
  }

  private remove(fd: number): void {
    const interest = this.interests[fd] as Interest;
    interest.cancel();
    this.interests[fd] = undefined;
    // The next look drops it from the queue.
    interest.events = 0;
  }
}

/** Linux's `eventfd`, as far as the library uses it: to wake a selector. */
class EventCounter extends OpenFile {
  private count = 0n;

  override read(into: Uint8Array): number {
    if (this.count === 0n) return WOULD_BLOCK;
    new DataView(into.buffer, into.byteOffset).setBigInt64(0, this.count, true);
    this.count = 0n;
    return 8;
  }

  increment(): number {
    this.count++;
    this.notify();
    return 8;
  }

  override poll(): number {
    return Ready.Out | (this.count > 0n ? Ready.In : 0);
  }

  close(): void {}
}

/** The file at `fd`, which must be of that class. */
export function fileAs<T extends OpenFile>(vm: Runtime, fd: number, type: abstract new (...args: never[]) => T): T {
  const file = fileAt(vm, fd);
  if (!(file instanceof type)) throw new SystemError('EBADF');
  return file;
}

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

export const selectorNatives: NativeTable = {
  'sun/nio/ch/EPoll': {
    eventSize: () => EVENT_BYTES,
    eventsOffset: () => 0,
    dataOffset: () => 4,
    create: translated(asIoException, (vm) => vm.state(Descriptors).add(new Epoll(vm.state(Descriptors)))),
    ctl: translated(errorNumber, (vm, epoll: number, operation: number, fd: number, events: number) => {
      fileAs(vm, epoll, Epoll).control(operation, fd, events);
      return 0;
    }),
    wait: translated(withStatus(asIoException), wait),
  },
  'sun/nio/ch/EventFD': translatedAll(asIoException, {
    eventfd0: (vm) => vm.state(Descriptors).add(new EventCounter()),
    set0: (vm, fd: number) => fileAs(vm, fd, EventCounter).increment(),
  }),
  'sun/nio/ch/PollSelectorImpl': { poll: translated(withStatus(asIoException), poll) },
};
