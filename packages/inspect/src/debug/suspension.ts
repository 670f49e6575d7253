import type { JavaThread, ThreadAccess } from '@tazza/runtime';
import { check, hasMember } from '../checks.ts';

/** Counts of suspensions, as in JDWP: a thread runs once it has been resumed as often as it was suspended. */
export class Suspension {
  private readonly vm: ThreadAccess;
  private readonly counts = new WeakMap<JavaThread, number>();
  /** Threads that run whatever their counts. */
  private readonly exempt = new WeakSet<JavaThread>();
  /** What a new thread starts with. */
  private countOfAll = 0;

  constructor(vm: ThreadAccess) {
    this.vm = vm;
  }

  get areAllSuspended(): boolean {
    return this.countOfAll > 0;
  }

  countOf(thread: JavaThread): number {
    return this.counts.get(thread) ?? 0;
  }

  suspend(thread: JavaThread): void {
    this.setCount(thread, this.countOf(thread) + 1);
  }

  resume(thread: JavaThread): void {
    this.setCount(thread, Math.max(this.countOf(thread) - 1, 0));
  }

  suspendAll(): void {
    this.countOfAll++;
    for (const thread of this.vm.threads.all.values()) this.suspend(thread);
  }

  resumeAll(): void {
    this.countOfAll = Math.max(this.countOfAll - 1, 0);
    for (const thread of this.vm.threads.all.values()) this.resume(thread);
  }

  /** Lets every thread run. */
  reset(): void {
    this.countOfAll = 0;
    for (const thread of this.vm.threads.all.values()) this.setCount(thread, 0);
  }

  adopt(thread: JavaThread): void {
    if (!this.counts.has(thread)) this.setCount(thread, this.countOfAll);
  }

  /** For the debugger's own thread. */
  neverHold(thread: JavaThread): void {
    this.exempt.add(thread);
  }

  isNeverHeld(thread: JavaThread): boolean {
    return this.exempt.has(thread);
  }

  private setCount(thread: JavaThread, count: number): void {
    check(hasMember(thread, 'stack'), 'thread', 'the `thread` of an InspectedThread that is alive');
    this.counts.set(thread, count);
    thread.isHeld = count > 0 && !this.exempt.has(thread);
    const { scheduler, monitors } = this.vm;
    const { blocker } = thread;
    if (!thread.isHeld) scheduler.requestTurn();
    // It may have been woken to take a monitor, for which others are waiting too.
    else if (thread.isRunnable && blocker !== 0 && !monitors.isLocked(blocker)) monitors.release(blocker);
  }
}
