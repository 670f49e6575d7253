import type { Address, Memory, ObjectReference, RecordAddress } from '@tazza/heap-gc';
import { langError, type Method, type MethodArea, readWords, type Task } from '@tazza/loader';
import type { RuntimeEvents } from '../events.ts';
import { Thrown } from '../exceptions/thrown.ts';
import type { JavaStack } from '../frames/stack.ts';
import { Globals, Registers, Stub } from '../globals.ts';
import type { Objects } from '../heap/objects.ts';
import type { Strings } from '../heap/strings.ts';
import type { Library } from '../interfaces.ts';
import type { JavaCalls } from '../java-calls.ts';
import type { RuntimeSettings } from '../options.ts';
import { BLOCKED, type Blocked, SUSPEND } from '../requests.ts';
import type { Supervisor } from '../supervisor.ts';
import type { Argument } from '../values.ts';
import type { Monitors } from './monitors.ts';
import type { Scheduler } from './scheduler.ts';
import { JavaThread, Phase, ThreadRecord, ThreadStatus } from './thread.ts';

interface Parts extends Pick<JavaCalls, 'method' | 'select' | 'call' | 'enterMonitor'> {
  readonly memory: Memory;
  readonly area: MethodArea;
  readonly objects: Objects;
  readonly strings: Strings;
  readonly thread: JavaThread;
  readonly monitors: Monitors;
  readonly scheduler: Scheduler;
  readonly library: Library;
  readonly supervisor: Supervisor | undefined;
  readonly events: RuntimeEvents;
  readonly options: Pick<RuntimeSettings, 'stackSize' | 'warn'>;
  readonly tasks: { pushFrame(stack: JavaStack, method: Method, args: readonly Argument[], stub: Address): void };
}

/** The life of threads, and the ways in which one can block itself. */
export class Threads {
  /** By the address of the record, oldest first. */
  readonly all = new Map<RecordAddress, JavaThread>();
  /** Of platform threads: those that are alive, all that have ever been, and the most at once. */
  readonly counts = { live: 0, started: 0, peak: 0 };
  /** Told of each `ThreadStatus` that a thread takes. It must not run Java code. */
  onStatus: ((thread: JavaThread, status: number) => void) | undefined;
  private readonly vm: Parts;
  private nonDaemons = 0;
  private awaitingLast: JavaThread | undefined;

  constructor(vm: Parts) {
    this.vm = vm;
  }

  /** An idle thread with no `Thread` object. Give it work with `scheduler.run`. */
  create(stackSize = 0): JavaThread {
    const { area, options } = this.vm;
    const address = area.native.allocateRecord(ThreadRecord.SIZE);
    if (address === 0) throw langError('OutOfMemoryError', 'unable to create native thread: possibly out of memory');
    const thread = new JavaThread(area, address);
    thread.setWord(Registers.thread, address);
    thread.setWord(ThreadRecord.isDaemon, 1);
    thread.stack.create(stackSize || options.stackSize);
    this.all.set(address, thread);
    return thread;
  }

  /** Makes `object` the thread's `Thread`, and alive. The caller sets its status. */
  attach(thread: JavaThread, object: ObjectReference, isDaemon: boolean): void {
    thread.setWord(ThreadRecord.object, object);
    thread.setWord(ThreadRecord.isDaemon, Number(isDaemon));
    thread.currentObject = object;
    this.vm.objects.set(object, 'eetop', thread.address);
    if (!isDaemon) this.nonDaemons++;
    this.count(thread);
  }

  /** The platform threads that are alive, oldest first. */
  listed(): JavaThread[] {
    return [...this.all.values()].filter((thread) => this.isListed(thread));
  }

  /** `Thread.start` */
  start(object: ObjectReference, isDaemon: boolean, stackSize = 0): JavaThread {
    const { vm } = this;
    const run = vm.select(object, vm.method('java/lang/Thread', 'run', '()V'));
    const thread = this.create(stackSize);
    this.attach(thread, object, isDaemon);
    this.setStatus(thread, ThreadStatus.Runnable);
    vm.tasks.pushFrame(thread.stack, run, [object], Stub.root);
    vm.scheduler.wake(thread);
    vm.events.threadStarted?.(thread);
    vm.supervisor?.threadStarted(thread);
    return thread;
  }

  /** The thread behind a platform `Thread`, while that is alive. */
  of(object: ObjectReference): JavaThread | undefined {
    return this.all.get(Number(this.vm.objects.getLong(object, 'eetop')) as RecordAddress);
  }

  /** Ends the current thread in Java's eyes, after reporting `uncaught` if that is not null. It can still run tasks. */
  *detach(uncaught: ObjectReference): Task {
    const { vm } = this;
    const { thread } = vm;
    if (uncaught !== 0) {
      const failure = yield* this.attempt(vm.method('java/lang/Thread', 'dispatchUncaughtException'), uncaught);
      if (failure) {
        const name = vm.strings.read(vm.objects.getReference(thread.object, 'name'));
        const type = vm.objects.classOf(failure.object);
        vm.options.warn(`\nException: ${type} thrown from the UncaughtExceptionHandler in thread "${name}"`);
      }
    }
    yield* this.attempt(vm.method('java/lang/Thread', 'exit', '()V'));
    yield* vm.enterMonitor(thread.object);
    vm.events.threadEnded?.(thread);
    vm.supervisor?.threadEnded(thread);
    this.setStatus(thread, ThreadStatus.Terminated);
    if (this.isListed(thread)) this.counts.live--;
    vm.objects.set(thread.object, 'eetop', 0);
    vm.monitors.notify(thread.object, true);
    vm.monitors.exitToMarker();
    if (!thread.isDaemon && --this.nonDaemons === 0 && this.awaitingLast) vm.scheduler.wake(this.awaitingLast);
    thread.setWord(ThreadRecord.isDaemon, 1);
  }

  /** Ends the current thread, whose `run` has returned or thrown. */
  *exit(uncaught: ObjectReference): Task {
    yield* this.detach(uncaught);
    this.vm.scheduler.retire();
  }

  /** Waits until only daemon threads are left. The current thread must have detached. */
  *awaitNonDaemons(): Task {
    this.awaitingLast = this.vm.thread;
    while (this.nonDaemons > 0) yield SUSPEND;
    this.awaitingLast = undefined;
  }

  free(thread: JavaThread): void {
    this.all.delete(thread.address);
    thread.stack.free();
    thread.locks.free();
    this.vm.area.native.free(thread.address);
  }

  setStatus(thread: JavaThread, status: number): void {
    if (status === ThreadStatus.Blocked) thread.blockedCount++;
    else if (status > ThreadStatus.Runnable) thread.waitedCount++;
    this.onStatus?.(thread, status);
    this.vm.events.threadStatusChanged?.(thread, status);
    if (thread.object !== 0) this.vm.library.setThreadStatus(thread.object, status);
  }

  finishBlocking(thread: JavaThread): void {
    thread.phase = Phase.None;
    thread.blocker = 0;
    this.setStatus(thread, ThreadStatus.Runnable);
  }

  /** Reads and clears the current thread's interrupt status. */
  takeInterrupt(): boolean {
    const { objects, thread } = this.vm;
    if (objects.get(thread.object, 'interrupted') === 0) return false;
    objects.set(thread.object, 'interrupted', 0);
    return true;
  }

  /** Wakes a thread whose `interrupted` field the library has set. */
  interrupt(thread: JavaThread): void {
    if (thread.phase === Phase.Waiting || thread.phase === Phase.Sleeping) this.vm.scheduler.wake(thread);
    this.unpark(thread);
  }

  /** `Thread.sleep`, as a restartable native. */
  sleep(milliseconds: number): Blocked | undefined {
    const { thread, scheduler } = this.vm;
    const hasSlept = thread.phase === Phase.Sleeping;
    if (hasSlept) this.finishBlocking(thread);
    if (this.takeInterrupt()) throw langError('InterruptedException', 'sleep interrupted');
    if (hasSlept) return undefined;
    if (milliseconds > 0) return this.block(Phase.Sleeping, ThreadStatus.Sleeping, milliseconds);
    scheduler.yield();
    return undefined;
  }

  /** `Unsafe.park`, as a restartable native. `timeout` is in milliseconds, or `Infinity`. */
  park(timeout: number): Blocked | undefined {
    const { thread, objects } = this.vm;
    if (thread.phase === Phase.Parked) this.finishBlocking(thread);
    else if (thread.word(ThreadRecord.permit) === 0 && timeout > 0 && objects.get(thread.object, 'interrupted') === 0) {
      return this.block(Phase.Parked, timeout === Infinity ? ThreadStatus.Parked : ThreadStatus.TimedParked, timeout);
    }
    thread.setWord(ThreadRecord.permit, 0);
    return undefined;
  }

  unpark(thread: JavaThread): void {
    thread.setWord(ThreadRecord.permit, 1);
    if (thread.phase === Phase.Parked) this.vm.scheduler.handOver(thread);
  }

  /** Writes down what only TypeScript knows, for a snapshot. No thread may be in a task. */
  save(): void {
    const { area, memory, scheduler } = this.vm;
    for (const thread of this.all.values()) {
      if (thread.activations.length > 0 || thread.resumption || thread.isRunnable) {
        throw new Error('a snapshot needs every thread to be idle, or blocked outside any task');
      }
      const left = thread.deadline === Infinity ? 0 : Math.max(thread.deadline - scheduler.now(), 0) + 1;
      thread.setWord(ThreadRecord.savedTimeout, Math.min(left, 2 ** 32 - 1));
    }
    memory.setWord(Globals.savedThreads, 0, area.bootLoader.arena.newWords([...this.all.keys()]));
  }

  /** Undoes {@link save} in a new VM, once the heap is back. */
  restore(): void {
    const { area, memory, scheduler, monitors } = this.vm;
    for (const word of readWords(memory, memory.addressAt(Globals.savedThreads))) {
      const address = word as RecordAddress;
      const thread = new JavaThread(area, address);
      this.all.set(address, thread);
      if (!thread.isDaemon) this.nonDaemons++;
      const left = thread.word(ThreadRecord.savedTimeout);
      if (left !== 0) scheduler.setDeadline(thread, left - 1);
      monitors.restore(thread);
      this.count(thread);
    }
  }

  private isListed({ object }: JavaThread): boolean {
    return object !== 0 && this.of(object) !== undefined;
  }

  private count(thread: JavaThread): void {
    const { counts } = this;
    if (!this.isListed(thread)) return;
    thread.startTime = this.vm.scheduler.now();
    counts.started++;
    counts.peak = Math.max(counts.peak, ++counts.live);
  }

  private block(phase: number, status: number, timeout: number): Blocked {
    const { thread, scheduler } = this.vm;
    thread.phase = phase;
    this.setStatus(thread, status);
    scheduler.block(timeout);
    return BLOCKED;
  }

  /** Calls a method of the current `Thread`, and returns what it throws. */
  private *attempt(method: Method, ...args: ObjectReference[]): Task<Thrown | undefined> {
    try {
      yield* this.vm.call(method, this.vm.thread.object, ...args);
      return undefined;
    } catch (error) {
      if (error instanceof Thrown) return error;
      throw error;
    }
  }
}
