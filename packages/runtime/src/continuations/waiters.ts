import type { ObjectReference } from '@tazza/heap-gc';
import type { Handle, Handles } from '../heap/handles.ts';
import type { Objects } from '../heap/objects.ts';
import type { Queued } from '../threads/thread-queue.ts';
import { Phase } from '../threads/thread.ts';

const WAITERS_PER_PAGE = 512;

/** The place of an unmounted virtual thread in the queues of a monitor. */
export class Waiter implements Queued {
  /** From 1. */
  readonly number: number;
  phase: number = Phase.None;
  readonly isHeld = false;
  queue: Queued['queue'];
  next: Queued | undefined;
  previous: Queued | undefined;
  private readonly objects: Objects;
  private readonly page: Handle;

  constructor(objects: Objects, page: Handle, number: number) {
    this.objects = objects;
    this.page = page;
    this.number = number;
  }

  /** Its `VirtualThread`. */
  get object(): ObjectReference {
    return this.objects.element(this.page.object, this.index);
  }

  get blocker(): ObjectReference {
    return this.objects.element(this.page.object, this.index + 1);
  }

  private get index(): number {
    return 2 * (this.number % WAITERS_PER_PAGE);
  }

  hold(thread: ObjectReference, blocker: ObjectReference): void {
    this.objects.setElement(this.page.object, this.index, thread);
    this.objects.setElement(this.page.object, this.index + 1, blocker);
  }
}

interface Parts {
  readonly objects: Objects;
  readonly handles: Handles;
}

/** All {@link Waiter}s. Their objects lie in arrays, so a young collection visits one root for hundreds of them. */
export class Waiters {
  private readonly vm: Parts;
  private readonly all: Waiter[] = [];
  private readonly unused: Waiter[] = [];
  private lastPage: Handle | undefined;

  constructor(vm: Parts) {
    this.vm = vm;
  }

  /** The one that {@link take} gives next. */
  get spare(): Waiter {
    const { objects, handles } = this.vm;
    const { all, unused } = this;
    if (unused.length === 0) {
      if (!this.lastPage || all.length % WAITERS_PER_PAGE === 0)
        this.lastPage = handles.global(objects.newArray('[Ljava/lang/Object;', 2 * WAITERS_PER_PAGE));
      const waiter = new Waiter(objects, this.lastPage, all.length + 1);
      all.push(waiter);
      unused.push(waiter);
    }
    return unused[unused.length - 1];
  }

  at(number: number): Waiter {
    return this.all[number - 1];
  }

  take(thread: ObjectReference, blocker: ObjectReference, phase: number): Waiter {
    const waiter = this.spare;
    this.unused.pop();
    waiter.hold(thread, blocker);
    waiter.phase = phase;
    return waiter;
  }

  free(waiter: Waiter): void {
    waiter.queue?.remove(waiter);
    waiter.hold(0, 0);
    this.unused.push(waiter);
  }
}
