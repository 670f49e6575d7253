import { Header, type Memory, type ObjectReference } from '@tazza/heap-gc';
import { JavaError, langError, type Task } from '@tazza/loader';
import type { Continuations } from '../continuations/continuations.ts';
import { Waiter, Waiters } from '../continuations/waiters.ts';
import type { RuntimeEvents } from '../events.ts';
import { StatusBits } from '../globals.ts';
import type { Handles } from '../heap/handles.ts';
import type { Objects } from '../heap/objects.ts';
import type { Library, VirtualThreadLibrary } from '../interfaces.ts';
import type { JavaCalls } from '../java-calls.ts';
import { BLOCKED, type Blocked, thenAgain } from '../requests.ts';
import type { Scheduler } from './scheduler.ts';
import { ThreadQueue } from './thread-queue.ts';
import { type JavaThread, Phase, ThreadStatus } from './thread.ts';

interface Parts extends Pick<JavaCalls, 'handle'> {
  readonly memory: Memory;
  readonly objects: Objects;
  readonly handles: Handles;
  readonly thread: JavaThread;
  readonly scheduler: Scheduler;
  readonly events: RuntimeEvents;
  readonly library: Library;
  readonly continuations: Continuations | undefined;
  readonly threads: {
    takeInterrupt(): boolean;
    setStatus(thread: JavaThread, status: number): void;
    finishBlocking(thread: JavaThread): void;
  };
}

/** Objects move, so queues go by identity hash. Objects with the same hash share one. */
class Queues<T extends JavaThread | Waiter> {
  private readonly byHash = new Map<number, ThreadQueue<T>>();
  private readonly vm: Parts;

  constructor(vm: Parts) {
    this.vm = vm;
  }

  add(thread: T): void {
    const hash = this.vm.objects.identityHash(thread.blocker);
    let queue = this.byHash.get(hash);
    if (!queue) this.byHash.set(hash, (queue = new ThreadQueue(() => this.byHash.delete(hash))));
    queue.add(thread);
  }

  first(object: ObjectReference): T | undefined {
    let thread = this.byHash.get(this.vm.memory.u32[(object + Header.status) >>> 2] >>> StatusBits.HASH_SHIFT)?.first;
    while (thread && thread.blocker !== object) thread = thread.next as T | undefined;
    return thread;
  }
}

/** Monitors (JVMS 2.11.10) and wait sets (JLS 17.2). Generated code has the uncontended paths. */
export class Monitors {
  private readonly vm: Parts;
  private readonly u32: Uint32Array;
  private readonly entering: Queues<JavaThread>;
  /** A release wakes one of these too. It cannot stand for the others, which may be pinned to every carrier. */
  private readonly enteringUnmounted: Queues<Waiter>;
  private readonly waiting: Queues<JavaThread | Waiter>;
  private readonly waiters: Waiters;

  constructor(vm: Parts) {
    this.vm = vm;
    this.u32 = vm.memory.u32;
    this.entering = new Queues(vm);
    this.enteringUnmounted = new Queues(vm);
    this.waiting = new Queues(vm);
    this.waiters = new Waiters(vm);
  }

  private get virtualThreads(): VirtualThreadLibrary {
    return this.vm.library.virtualThreads as VirtualThreadLibrary;
  }

  /** If this returns false the thread is blocked, and must try again when it wakes. */
  enter(object: ObjectReference): boolean {
    const { thread } = this.vm;
    const isLocked = this.isLocked(object);
    if (isLocked && thread.locks.find(object) === 0) {
      this.blockCarrier(object, Phase.Entering, Infinity);
      return false;
    }
    thread.locks.push(object, isLocked);
    this.u32[(object + Header.status) >>> 2] |= StatusBits.Locked;
    return true;
  }

  /**
   * The same for an instruction of the top frame, where a virtual thread leaves its carrier instead of blocking it.
   * Unless this returns true the instruction must be tried again, after the task if there is one.
   */
  enterOrUnmount(object: ObjectReference): boolean | Task {
    if (!this.isLocked(object) || this.vm.thread.locks.find(object) !== 0) return this.enter(object);
    const outcome = this.block(object, Phase.Entering, Infinity);
    return outcome ?? false;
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
      this.vm.events.waiterWoken?.(next);
      this.vm.scheduler.handOver(next);
      // One that a debugger holds will not take the monitor, and so will not pass it on.
      if (!next.isHeld) break;
    }
    const unmounted = this.enteringUnmounted.first(object);
    if (unmounted) this.unblock(unmounted);
    if (!this.entering.first(object) && !this.enteringUnmounted.first(object))
      this.u32[status] &= ~StatusBits.Contended;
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
    const phase = this.continueWait(object);
    return phase === Phase.None ? undefined : this.blockCarrier(object, phase, timeout);
  }

  /** The same for the native of the top frame, where a virtual thread leaves its carrier instead of blocking it. */
  waitOrUnmount(object: ObjectReference, timeout: number): Blocked | undefined | Task<Blocked> {
    const phase = this.continueWait(object);
    if (phase === Phase.None) return undefined;
    const task = this.block(object, phase, timeout);
    return task ? thenAgain(task) : BLOCKED;
  }

  /** The frames of a virtual thread that was unmounted here have thawed. One in `wait` has yet to get its monitor back. */
  remount(number: number): void {
    const { thread } = this.vm;
    const waiter = this.waiters.at(number);
    if (waiter.phase !== Phase.Entering) {
      thread.blocker = waiter.blocker;
      thread.phase = waiter.phase === Phase.Notified ? Phase.Notified : Phase.Reentering;
    }
    this.vm.events.waiterRemounted?.(waiter);
    this.waiters.free(waiter);
  }

  /** Undefined for 0. */
  waiterAt(number: number): Pick<Waiter, 'phase' | 'blocker'> | undefined {
    return number === 0 ? undefined : this.waiters.at(number);
  }

  notify(object: ObjectReference, all: boolean): void {
    this.checkOwner(object);
    this.notifyUnchecked(object, all);
  }

  notifyUnchecked(object: ObjectReference, all: boolean): void {
    for (let thread; (thread = this.waiting.first(object));) {
      thread.phase = Phase.Notified;
      this.vm.events.waiterWoken?.(thread);
      if (thread instanceof Waiter) this.virtualThreads.noteNotified(thread.object);
      else this.vm.scheduler.clearDeadline(thread);
      if (this.isLocked(object)) this.queueForEntry(thread);
      else if (thread instanceof Waiter) this.unblock(thread);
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

  /** The phase in which a wait must block next. `None` once it is over, and the thread has the monitor again. */
  private continueWait(object: ObjectReference): number {
    const { thread, threads } = this.vm;
    if (thread.phase === Phase.None) {
      this.checkOwner(object);
      if (threads.takeInterrupt()) throw langError('InterruptedException');
      return Phase.Waiting;
    }
    const wasNotified = thread.phase === Phase.Notified;
    if (this.isLocked(object)) return wasNotified ? Phase.Notified : Phase.Reentering;
    this.u32[(object + Header.status) >>> 2] |= StatusBits.Locked;
    threads.finishBlocking(thread);
    // JLS 17.2.4: a notification must not be lost to an interrupt.
    if (!wasNotified && threads.takeInterrupt()) throw langError('InterruptedException');
    return Phase.None;
  }

  /** The entries of a monitor that a wait gives up stay on the lock stack, which keeps the recursion count. */
  private blockCarrier(object: ObjectReference, phase: number, timeout: number): Blocked {
    const { thread, threads, scheduler } = this.vm;
    if (phase === Phase.Waiting) this.release(object);
    thread.blocker = object;
    thread.phase = phase;
    if (phase === Phase.Waiting) {
      threads.setStatus(thread, timeout === Infinity ? ThreadStatus.Waiting : ThreadStatus.TimedWaiting);
      scheduler.block(timeout);
      this.waiting.add(thread);
    } else {
      scheduler.block(Infinity);
      this.queueForEntry(thread);
    }
    return BLOCKED;
  }

  /** Unmounts the running virtual thread, or prepares for that. A pinned or platform thread blocks where it is. */
  private block(object: ObjectReference, phase: number, timeout: number): Task | undefined {
    const { thread, threads, continuations } = this.vm;
    const entry = continuations?.entryToUnmount(object) ?? 0;
    if (!continuations || entry === 0) return void this.blockCarrier(object, phase, timeout);
    const outcome = continuations.freeze(entry, this.waiters.spare.number);
    if (typeof outcome === 'object') return this.makeRoom(outcome, object, phase, timeout);
    if (!outcome) return undefined;
    if (thread.phase !== Phase.None) threads.finishBlocking(thread);
    const waiter = this.waiters.take(thread.currentObject, object, phase);
    this.vm.events.waiterUnmounted?.(waiter, timeout);
    if (phase === Phase.Waiting) {
      this.virtualThreads.noteWaiting(waiter.object, timeout);
      this.release(object);
      this.waiting.add(waiter);
    } else {
      this.virtualThreads.noteBlocking(waiter.object);
      this.queueForEntry(waiter);
    }
    return undefined;
  }

  /** A virtual thread whose frames the heap has no room for is pinned. */
  private *makeRoom(task: Task, object: ObjectReference, phase: number, timeout: number): Task {
    const monitor = this.vm.handle(object);
    try {
      yield* task;
    } catch (error) {
      if (!(error instanceof JavaError)) throw error;
      // Other threads may have run meanwhile.
      if (phase === Phase.Waiting) this.wait(monitor.object, timeout);
      else if (this.isLocked(monitor.object)) this.blockCarrier(monitor.object, phase, timeout);
    }
  }

  private queueForEntry(thread: JavaThread | Waiter): void {
    this.u32[(thread.blocker + Header.status) >>> 2] |= StatusBits.Contended;
    if (thread instanceof Waiter) return this.enteringUnmounted.add(thread);
    this.entering.add(thread);
    this.vm.threads.setStatus(thread, ThreadStatus.Blocked);
  }

  private unblock(waiter: Waiter): void {
    this.vm.events.waiterWoken?.(waiter);
    waiter.queue?.remove(waiter);
    this.virtualThreads.unblock(waiter.object);
  }
}
