import { type JavaThread, threadRunningOn } from '@tazza/runtime';
import { check, hasMember } from '../checks.ts';
import { InspectedThread } from '../inspected-thread.ts';
import type { Inspector } from '../inspector.ts';

/** A thread of the VM stands for the virtual thread that is mounted on it, if one is. */
type AnyThread = InspectedThread | JavaThread;

/**
 * Counts of suspensions, as in JDWP: a thread runs once it has been resumed as often as it was suspended. A carrier goes
 * by the count of its virtual thread while it has one, so a suspended virtual thread stops as soon as it is mounted.
 */
export class Suspension {
  private readonly inspector: Inspector;
  private readonly counts = new WeakMap<JavaThread, number>();
  /** By id, those that differ from {@link countOfAll}. */
  private readonly virtualCounts = new Map<number, number>();
  /** Threads that run whatever their counts. */
  private readonly exempt = new WeakSet<JavaThread>();
  /** What a new thread starts with. */
  private countOfAll = 0;

  constructor(inspector: Inspector) {
    this.inspector = inspector;
  }

  get areAllSuspended(): boolean {
    return this.countOfAll > 0;
  }

  countOf(thread: AnyThread): number {
    const key = this.keyOf(thread);
    if (typeof key === 'number') return this.virtualCounts.get(key) ?? this.countOfAll;
    return (key && this.counts.get(key)) ?? 0;
  }

  suspend(thread: AnyThread): void {
    this.setCount(thread, this.countOf(thread) + 1);
  }

  resume(thread: AnyThread): void {
    this.setCount(thread, Math.max(this.countOf(thread) - 1, 0));
  }

  suspendAll(): void {
    this.changeAll((count) => count + 1);
  }

  resumeAll(): void {
    this.changeAll((count) => Math.max(count - 1, 0));
  }

  /** Lets every thread run. */
  reset(): void {
    this.changeAll(() => 0);
  }

  adopt(thread: JavaThread): void {
    if (this.counts.has(thread)) return;
    this.counts.set(thread, this.countOfAll);
    this.apply(thread);
  }

  /** For the debugger's own thread. */
  neverHold(thread: JavaThread): void {
    this.exempt.add(thread);
  }

  isNeverHeld(thread: JavaThread): boolean {
    return this.exempt.has(thread);
  }

  /** Holds the thread or lets it go, by the count of what runs on it now. */
  apply(thread: JavaThread): void {
    thread.isHeld = this.countOf(thread) > 0 && !this.exempt.has(thread);
    const { scheduler, monitors } = this.inspector.vm;
    const { blocker } = thread;
    if (!thread.isHeld) scheduler.requestTurn();
    // It may have been woken to take a monitor, for which others are waiting too.
    else if (thread.isRunnable && blocker !== 0 && !monitors.isLocked(blocker)) monitors.release(blocker);
  }

  /** The id of a virtual thread, or the VM's thread behind a platform one. Undefined for one that is not alive. */
  private keyOf(thread: AnyThread): number | JavaThread | undefined {
    if (thread instanceof InspectedThread) return thread.logical && thread.isVirtual ? thread.id : thread.thread;
    check(hasMember(thread, 'stack'), 'thread', 'an InspectedThread, or the `thread` of one that is alive');
    const { vm, ids } = this.inspector;
    const { object } = threadRunningOn(vm, thread);
    return object === thread.object ? thread : ids.idOf(object);
  }

  private setCount(thread: AnyThread, count: number): void {
    const key = this.keyOf(thread);
    if (typeof key === 'object') this.counts.set(key, count);
    else if (key !== undefined) this.setVirtualCount(key, count);
    const own = thread instanceof InspectedThread ? thread.thread : thread;
    if (own) this.apply(own);
  }

  private setVirtualCount(id: number, count: number): void {
    if (count === this.countOfAll) this.virtualCounts.delete(id);
    else this.virtualCounts.set(id, count);
  }

  private changeAll(change: (count: number) => number): void {
    this.countOfAll = change(this.countOfAll);
    for (const [id, count] of this.virtualCounts) this.setVirtualCount(id, change(count));
    for (const thread of this.inspector.vm.threads.all.values()) {
      this.counts.set(thread, change(this.counts.get(thread) ?? 0));
      this.apply(thread);
    }
  }
}
