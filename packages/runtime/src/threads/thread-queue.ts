import type { JavaThread } from './thread.ts';

/** First in, first out, with removal from anywhere. A thread is in at most one queue. */
export class ThreadQueue {
  first: JavaThread | undefined;
  size = 0;
  private last: JavaThread | undefined;
  private readonly onEmpty: (() => void) | undefined;

  constructor(onEmpty?: () => void) {
    this.onEmpty = onEmpty;
  }

  get firstNotHeld(): JavaThread | undefined {
    let thread = this.first;
    while (thread?.isHeld) thread = thread.next;
    return thread;
  }

  add(thread: JavaThread): void {
    thread.queue?.remove(thread);
    thread.queue = this;
    thread.previous = this.last;
    if (this.last) this.last.next = thread;
    else this.first = thread;
    this.last = thread;
    this.size++;
  }

  addFirst(thread: JavaThread): void {
    thread.queue?.remove(thread);
    thread.queue = this;
    thread.next = this.first;
    if (this.first) this.first.previous = thread;
    else this.last = thread;
    this.first = thread;
    this.size++;
  }

  remove(thread: JavaThread): void {
    const { previous, next } = thread;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    thread.queue = thread.next = thread.previous = undefined;
    this.size--;
    if (!this.first) this.onEmpty?.();
  }
}
