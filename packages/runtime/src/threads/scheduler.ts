import type { Task } from '@tazza/loader/internal';
import { Globals, Status } from '../globals.ts';
import type { EventLoop, SliceObserver } from '../interfaces.ts';
import type { Runtime } from '../runtime.ts';
import { ThreadQueue } from './thread-queue.ts';
import { type JavaThread, Phase } from './thread.ts';
import { Timers } from './timers.ts';

/** How long the VM keeps the event loop to itself, in milliseconds. */
const TURN = 8;
const FUEL_PER_MILLISECOND = 1_000_000;
const LONGEST_TIMER = 2 ** 31 - 1;

/** Runs threads in turn, for a slice of fuel each, and returns to the event loop in between. */
export class Scheduler {
  /** Resolves to the exit status when the VM halts, and rejects if it fails. */
  readonly halted: Promise<number>;
  /** Why the running thread must come back to the scheduler, if it must. */
  unwindCause: string | undefined;
  /** When the running thread's slice began. Undefined in one that {@link runNow} runs. */
  sliceStart: number | undefined;
  readonly observers: SliceObserver[] = [];
  /** A profiler's chance to look at the running thread: after each slow path, and whenever compiled code has unwound. */
  sample: (() => void) | undefined;
  /** How the VM has ended, once it has. */
  ending: { status: number } | { error: unknown } | undefined;
  /** No thread runs and no timer fires, until this is cleared and {@link requestTurn} called. */
  isPaused = false;
  private readonly vm: Runtime;
  private readonly loop: EventLoop;
  private readonly i32: Int32Array;
  private readonly ready = new ThreadQueue();
  /** Those with `savedFuel`. They go first. */
  private readonly interrupted = new ThreadQueue();
  private readonly timers = new Timers();
  private running: JavaThread | undefined;
  private isRetiring = false;
  private isInterrupting = false;
  private wasPaused = false;
  private isHalted = false;
  private hasTurn = false;
  private turnEnd = 0;
  private cancelTimer: (() => void) | undefined;
  private idleCallbacks: (() => void)[] = [];
  private sliceCallback: (() => void) | undefined;
  private fuelLeft = Infinity;
  private outOfFuel: (() => unknown) | undefined;
  private settleHalt!: { resolve(status: number): void; reject(error: unknown): void };

  constructor(vm: Runtime, loop: EventLoop) {
    this.vm = vm;
    this.loop = loop;
    this.i32 = vm.memory.i32;
    this.halted = new Promise((resolve, reject) => (this.settleHalt = { resolve, reject }));
  }

  /** Whether any thread but the running one could run. */
  get hasReadyThreads(): boolean {
    return this.ready.first !== undefined;
  }

  get isInSlice(): boolean {
    return this.running !== undefined;
  }

  /** Whether the running thread can wait for the event loop without holding up a caller of {@link runNow}. */
  get isInTurn(): boolean {
    return this.sliceStart !== undefined;
  }

  now(): number {
    return this.loop.now();
  }

  /**
   * Runs a task on an idle thread, which is idle again afterwards. The promise rejects with what the task throws, and
   * stays pending if the VM halts first: race it with {@link halted}.
   */
  run<T>(thread: JavaThread, task: Task<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const finish =
        <V>(settle: (value: V) => void) =>
        (value: V): void => {
          this.block(Infinity);
          this.turnEnd = 0;
          settle(value);
        };
      thread.resumption = () => this.vm.tasks.start(task, finish(resolve), finish(reject));
      this.wake(thread);
    });
  }

  /**
   * Runs one slice without waiting for the event loop: that of a blocked `thread` which has been given a resumption, or
   * else that of the next ready thread. Returns false if there is none. No slice may be in progress.
   */
  runNow(thread?: JavaThread): boolean {
    if (this.isHalted) return false;
    if (thread) {
      thread.isRunnable = true;
      this.ready.add(thread);
    } else {
      for (let due; (due = this.timers.earliest) && due.deadline <= this.loop.now();) this.wake(due);
      this.requestTurn();
    }
    const next = thread ?? this.interrupted.firstNotHeld ?? this.ready.firstNotHeld;
    this.sliceStart = undefined;
    try {
      if (next) this.runSlice(next);
    } catch (error) {
      this.running = undefined;
      this.fail(error);
    }
    return next !== undefined;
  }

  /** Calls back once the running thread, which must block, has left its slice. The callback may use {@link runNow}. */
  afterSlice(callback: () => void): void {
    this.sliceCallback = callback;
  }

  /** Makes the VM fail at the end of the slice in which it has used that much more fuel. */
  limitFuel(fuel: number, makeError: () => unknown): void {
    this.fuelLeft = fuel;
    this.outOfFuel = makeError;
  }

  /** Resolves once no thread can run. */
  idle(): Promise<void> {
    this.requestTurn();
    return new Promise((resolve) => this.idleCallbacks.push(resolve));
  }

  /** Brings the running thread back here, with no compiled frames, once the slow path in progress has returned. */
  requestUnwind(cause: string): void {
    this.unwindCause ??= cause;
  }

  /** Takes the running thread off before its next instruction. It later goes on as if nothing had happened. */
  interrupt(): void {
    this.isInterrupting = true;
    this.requestUnwind('debugger');
  }

  /** Ends the running thread's slice. */
  yield(): void {
    this.fuelLeft += this.i32[Globals.fuel >>> 2] + 1;
    this.i32[Globals.fuel >>> 2] = -1;
  }

  /** Stops the running thread until {@link wake}, or for `timeout` milliseconds. */
  block(timeout: number): void {
    const { thread } = this.vm;
    thread.isRunnable = false;
    this.setDeadline(thread, timeout);
    this.requestUnwind('blocking');
  }

  /** Takes a thread out of whatever queue it waits in, and lets it run. */
  wake(thread: JavaThread): void {
    if (thread.isRunnable) return;
    thread.isRunnable = true;
    this.clearDeadline(thread);
    if (thread === this.running) thread.queue?.remove(thread);
    else this.ready.add(thread);
    this.requestTurn();
  }

  /** Frees the running thread. */
  retire(): void {
    this.block(Infinity);
    this.isRetiring = true;
  }

  setDeadline(thread: JavaThread, timeout: number): void {
    if (timeout === Infinity) return;
    thread.deadline = this.loop.now() + timeout;
    this.timers.add(thread);
  }

  clearDeadline(thread: JavaThread): void {
    this.timers.remove(thread);
    thread.deadline = Infinity;
  }

  halt(status: number): void {
    this.ending ??= { status };
    this.stop();
    this.settleHalt.resolve(status);
  }

  fail(error: unknown): void {
    this.ending ??= { error };
    this.stop();
    this.settleHalt.reject(error);
  }

  /** Looks for threads to run once pending events have had their turn. */
  requestTurn(): void {
    if (this.hasTurn || this.isHalted) return;
    this.hasTurn = true;
    this.loop.defer(() => this.turn());
  }

  private stop(): void {
    this.isHalted = true;
    this.cancelTimer?.();
    if (this.running) this.block(Infinity);
  }

  private turn(): void {
    this.hasTurn = true;
    this.cancelTimer?.();
    this.cancelTimer = undefined;
    // On a virtual clock, turns then end where they would have without the pause.
    if (!this.wasPaused) this.turnEnd = this.loop.now() + TURN;
    try {
      for (let now; !this.isHalted && !this.isPaused && (now = this.loop.now()) < this.turnEnd;) {
        const thread = this.interrupted.firstNotHeld ?? this.nextReady(now);
        if (!thread) break;
        this.sliceStart = now;
        this.runSlice(thread);
        thread.runTime += this.loop.now() - now;
      }
    } catch (error) {
      this.running = undefined;
      this.fail(error);
    }
    this.hasTurn = false;
    this.wasPaused = this.isPaused;
    if (this.isPaused || this.isHalted) return;
    if (this.ready.firstNotHeld || this.interrupted.firstNotHeld) this.requestTurn();
    else this.sleep();
  }

  private nextReady(now: number): JavaThread | undefined {
    for (let due; (due = this.timers.earliest) && due.deadline <= now;) this.wake(due);
    return this.ready.firstNotHeld;
  }

  /** There is always a timer, so that a deadlocked program hangs as it does on HotSpot, and does not end in silence. */
  private sleep(): void {
    const delay = Math.min((this.timers.earliest?.deadline ?? Infinity) - this.loop.now(), LONGEST_TIMER);
    if (delay < 1) {
      this.loop.advance?.(delay);
      this.requestTurn();
    } else {
      this.cancelTimer = this.loop.setTimer(() => this.requestTurn(), delay);
    }
    for (const callback of this.idleCallbacks.splice(0)) callback();
  }

  private runSlice(thread: JavaThread): void {
    const { vm, i32 } = this;
    thread.queue?.remove(thread);
    this.running = vm.thread = thread;
    thread.stack.unpack();
    thread.moveRegistersTo(Globals.sp);
    if (thread.phase === Phase.Entering) vm.threads.finishBlocking(thread);
    for (const observer of this.observers) observer.sliceStarted?.(thread);
    i32[Globals.fuel >>> 2] = thread.savedFuel ?? vm.options.sliceFuel;
    if (thread.savedFuel === undefined) vm.supervisor?.sliceBegins(thread);
    thread.savedFuel = undefined;
    do {
      this.unwindCause = undefined;
      i32[Globals.status >>> 2] = Status.Running;
      const { resumption } = thread;
      thread.resumption = undefined;
      if (resumption) vm.tasks.serve(resumption);
      else if (i32[Globals.exception >>> 2] !== 0) vm.tasks.settle();
      else vm.engine.run();
      vm.unwinder.rebuild(thread.stack, vm.memory.u32, this.unwindCause ?? 'end of slice');
      this.sample?.();
      if (!this.isHalted) vm.collector.atSafepoint();
      // The pending exception is a register that no other thread may see.
    } while (
      thread.isRunnable &&
      (i32[Globals.exception >>> 2] !== 0 ||
        (!this.isInterrupting && (i32[Globals.fuel >>> 2] >= 0 || thread.resumption)))
    );
    for (const observer of this.observers) observer.sliceEnded?.(thread);
    thread.moveRegistersTo(thread.address);
    this.running = undefined;
    if (this.isInterrupting && thread.isRunnable) {
      thread.savedFuel = i32[Globals.fuel >>> 2];
      this.interrupted.add(thread);
    } else {
      this.endSlice(thread);
    }
    this.isInterrupting = false;
    vm.supervisor?.sliceLeft(thread);
    const { sliceCallback } = this;
    this.sliceCallback = undefined;
    if (!this.isHalted) sliceCallback?.();
  }

  private endSlice(thread: JavaThread): void {
    const { vm, i32 } = this;
    this.loop.advance?.((vm.options.sliceFuel - i32[Globals.fuel >>> 2]) / FUEL_PER_MILLISECOND);
    if (this.isRetiring) vm.threads.free(thread);
    else if (thread.isRunnable) this.ready.add(thread);
    else if (vm.threads.areMany) thread.stack.pack();
    this.isRetiring = false;
    if (i32[Globals.fuel >>> 2] < 0 && !this.isHalted) {
      vm.collector.step();
      vm.collector.atSafepoint();
      vm.compiler?.sliceEnded();
    }
    if (this.outOfFuel && (this.fuelLeft -= vm.options.sliceFuel - i32[Globals.fuel >>> 2]) < 0) {
      this.fail(this.outOfFuel());
    }
  }
}
