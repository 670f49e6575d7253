import { FileType, OpenFile, Ready, SystemError } from '../hosts/index.ts';
import type { Descriptors } from './descriptors.ts';

const Operation = { Add: 1, Delete: 2, Modify: 3 } as const;
const ONE_SHOT = 1 << 30;
/** Reported whether or not they were asked for. */
export const ALWAYS_POLLED = Ready.Error | Ready.HangUp;
export const POLLNVAL = 32;
interface Interest {
  readonly fd: number;
  readonly file: OpenFile;
  readonly cancel: () => void;
  /** The bits to report. None once a one-shot interest has fired. */
  events: number;
  isQueued: boolean;
}

/** Linux's `epoll`, level-triggered. A wait costs time for the files that have been notified, not for all. */
export class Epoll extends OpenFile {
  /** By descriptor. Arrays, because a server changes both for each request, and a `Map` would leave its tables behind. */
  private readonly interests: (Interest | undefined)[] = [];
  private queue: Interest[] = [];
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
      isQueued: false,
      cancel: file.watch(() => this.enqueue(interest)),
    };
    interest.events = events | ALWAYS_POLLED;
    this.interests[fd] = interest;
    this.enqueue(interest);
  }

  /** Writes events into `words` and returns their count. What it reports goes to the back, so that none starves. */
  collect(words: Int32Array): number {
    let count = 0;
    let looked = 0;
    const again = [];
    while (looked < this.queue.length && 2 * count < words.length) {
      const interest = this.queue[looked++];
      const ready = interest.file.poll() & interest.events;
      if (ready !== 0) words.set([ready, interest.fd], 2 * count++);
      if (ready !== 0 && interest.events & ONE_SHOT) interest.events = 0;
      interest.isQueued = ready !== 0 && interest.events !== 0;
      if (interest.isQueued) again.push(interest);
    }
    this.queue = this.queue.slice(looked).concat(again);
    return count;
  }

  override poll(): number {
    return this.queue.some(({ file, events }) => file.poll() & events) ? Ready.In : 0;
  }

  close(): void {
    this.descriptors.closeListeners.delete(this.forget);
    for (const interest of this.interests) if (interest) this.remove(interest.fd);
  }

  private enqueue(interest: Interest): void {
    if ((interest.file.poll() & interest.events) === 0) return;
    if (!interest.isQueued) this.queue.push(interest);
    interest.isQueued = true;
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
