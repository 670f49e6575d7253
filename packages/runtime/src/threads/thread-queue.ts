/** A thread, as a {@link ThreadQueue} needs it. */
export interface Queued {
  readonly isHeld: boolean;
  queue: { remove(thread: Queued): void } | undefined;
  next: Queued | undefined;
  previous: Queued | undefined;
}

/** First in, first out, with removal from anywhere. A thread is in at most one queue. */
export class ThreadQueue<T extends Queued> {
  first: T | undefined;
  size = 0;
  private last: T | undefined;
  private readonly onEmpty: (() => void) | undefined;

  constructor(onEmpty?: () => void) {
    this.onEmpty = onEmpty;
  }

  get firstNotHeld(): T | undefined {
    let thread = this.first;
    while (thread?.isHeld) thread = thread.next as T | undefined;
    return thread;
  }

  add(thread: T): void {
    thread.queue?.remove(thread);
    thread.queue = this;
    thread.previous = this.last;
    if (this.last) this.last.next = thread;
    else this.first = thread;
    this.last = thread;
    this.size++;
  }

  addFirst(thread: T): void {
    thread.queue?.remove(thread);
    thread.queue = this;
    thread.next = this.first;
    if (this.first) this.first.previous = thread;
    else this.last = thread;
    this.first = thread;
    this.size++;
  }

  remove(thread: T): void {
    const previous = thread.previous as T | undefined;
    const next = thread.next as T | undefined;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    thread.queue = thread.next = thread.previous = undefined;
    this.size--;
    if (!this.first) this.onEmpty?.();
  }
}
