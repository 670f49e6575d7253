import { Header, type Memory, type ObjectReference } from '@tazza/heap-gc';
import { langError } from '@tazza/loader';
import type { RuntimeEvents } from '../events.ts';
import { StatusBits } from '../globals.ts';
import type { Objects } from '../heap/objects.ts';
import { BLOCKED, type Blocked } from '../requests.ts';
import type { Scheduler } from './scheduler.ts';
import { ThreadQueue } from './thread-queue.ts';
import { type JavaThread, Phase, ThreadStatus } from './thread.ts';

interface Parts {
  readonly memory: Memory;
  readonly objects: Objects;
  readonly thread: JavaThread;
  readonly scheduler: Scheduler;
  readonly events: RuntimeEvents;
  readonly threads: {
    takeInterrupt(): boolean;
    setStatus(thread: JavaThread, status: number): void;
    finishBlocking(thread: JavaThread): void;
  };
}

/** Objects move, so queues go by identity hash. Objects with the same hash share one. */
class Queues {
  private readonly byHash = new Map<number, ThreadQueue>();
  private readonly vm: Parts;

  constructor(vm: Parts) {
    this.vm = vm;
  }

  add(thread: JavaThread): void {
    const hash = this.vm.objects.identityHash(thread.blocker);
    let queue = this.byHash.get(hash);
    if (!queue) this.byHash.set(hash, (queue = new ThreadQueue(() => this.byHash.delete(hash))));
    queue.add(thread);
  }

  first(object: ObjectReference): JavaThread | undefined {
    let thread = this.byHash.get(this.vm.memory.u32[(object + Header.status) >>> 2] >>> StatusBits.HASH_SHIFT)?.first;
    while (thread && thread.blocker !== object) thread = thread.next;
    return thread;
  }
}

/** Monitors (JVMS 2.11.10) and wait sets (JLS 17.2). Generated code has the uncontended paths. */
export class Monitors {
  private readonly vm: Parts;
  private readonly u32: Uint32Array;
  private readonly entering: Queues;
  private readonly waiting: Queues;

  constructor(vm: Parts) {
    this.vm = vm;
    this.u32 = vm.memory.u32;
    this.entering = new Queues(vm);
    this.waiting = new Queues(vm);
  }

  /** If this returns false the thread is blocked, and must try again when it wakes. */
  enter(object: ObjectReference): boolean {
    const { thread } = this.vm;
    const isLocked = this.isLocked(object);
    if (isLocked && thread.locks.find(object) === 0) {
      this.blockOn(thread, object, Phase.Entering);
      return false;
    }
    thread.locks.push(object, isLocked);
    this.u32[(object + Header.status) >>> 2] |= StatusBits.Locked;
    return true;
  }

  exit(object: ObjectReference): void {
    const { locks } = this.vm.thread;
    const entry = locks.find(object, true);
    if (entry === 0) throw langError('IllegalMonitorStateException');
    if (!locks.remove(entry)) this.release(object);
  }

  /** Exits every monitor above the last marker. Returns whether there were any. */
  exitToMarker(): boolean {
    const { locks } = this.vm.thread;
    const wasHeld = locks.topObject !== 0;
    while (locks.topObject !== 0) this.exit(locks.topObject);
    return wasHeld;
  }

  /** Lets the next thread try for a monitor that its owner has left. */
  release(object: ObjectReference): void {
    const status = (object + Header.status) >>> 2;
    this.u32[status] &= ~StatusBits.Locked;
    if ((this.u32[status] & StatusBits.Contended) === 0) return;
    for (let next; (next = this.entering.first(object));) {
      this.vm.events.monitorHandedOver?.(next);
      this.vm.scheduler.handOver(next);
      // One that a debugger holds will not take the monitor, and so will not pass it on.
      if (!next.isHeld) break;
    }
    if (!this.entering.first(object)) this.u32[status] &= ~StatusBits.Contended;
  }

  isLocked(object: ObjectReference): boolean {
    return (this.u32[(object + Header.status) >>> 2] & StatusBits.Locked) !== 0;
  }

  holds(thread: JavaThread, object: ObjectReference): boolean {
    const gaveItUp = thread.blocker === object && thread.phase !== Phase.None;
    return !gaveItUp && thread.locks.find(object) !== 0;
  }

  /** `Object.wait`, as a restartable native. `timeout` is in milliseconds, or `Infinity`. */
  wait(object: ObjectReference, timeout: number): Blocked | undefined {
    const { thread, threads, scheduler } = this.vm;
    if (thread.phase === Phase.None) {
      this.checkOwner(object);
      if (threads.takeInterrupt()) throw langError('InterruptedException');
      // The entries stay on the lock stack, which keeps the recursion count.
      this.release(object);
      thread.blocker = object;
      thread.phase = Phase.Waiting;
      threads.setStatus(thread, timeout === Infinity ? ThreadStatus.Waiting : ThreadStatus.TimedWaiting);
      scheduler.block(timeout);
      this.waiting.add(thread);
      return BLOCKED;
    }
    const wasNotified = thread.phase === Phase.Notified;
    if (this.isLocked(object)) {
      this.blockOn(thread, object, wasNotified ? Phase.Notified : Phase.Reentering);
      return BLOCKED;
    }
    this.u32[(object + Header.status) >>> 2] |= StatusBits.Locked;
    threads.finishBlocking(thread);
    // JLS 17.2.4: a notification must not be lost to an interrupt.
    if (!wasNotified && threads.takeInterrupt()) throw langError('InterruptedException');
    return undefined;
  }

  notify(object: ObjectReference, all: boolean): void {
    this.checkOwner(object);
    this.notifyUnchecked(object, all);
  }

  notifyUnchecked(object: ObjectReference, all: boolean): void {
    for (let thread; (thread = this.waiting.first(object));) {
      this.vm.scheduler.clearDeadline(thread);
      thread.phase = Phase.Notified;
      if (this.isLocked(object)) this.queueForEntry(thread);
      else this.vm.scheduler.wake(thread);
      if (!all) return;
    }
  }

  /** Puts a blocked thread from a snapshot back in its queue. */
  restore(thread: JavaThread): void {
    if (thread.phase === Phase.Waiting) this.waiting.add(thread);
    else if (thread.blocker !== 0) this.queueForEntry(thread);
  }

  private checkOwner(object: ObjectReference): void {
    if (this.vm.thread.locks.find(object) === 0) {
      throw langError('IllegalMonitorStateException', 'current thread is not owner');
    }
  }

  private blockOn(thread: JavaThread, object: ObjectReference, phase: number): void {
    thread.blocker = object;
    thread.phase = phase;
    this.vm.scheduler.block(Infinity);
    this.queueForEntry(thread);
  }

  private queueForEntry(thread: JavaThread): void {
    this.entering.add(thread);
    this.u32[(thread.blocker + Header.status) >>> 2] |= StatusBits.Contended;
    this.vm.threads.setStatus(thread, ThreadStatus.Blocked);
  }
}
