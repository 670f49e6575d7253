import { attachCurrentThread, mainThreadGroup } from '@tazza/jdk-shim';
import type { Method, Task } from '@tazza/loader';
import { type Argument, type JavaThread, type Runtime, Stub, SUSPEND } from '@tazza/runtime';
import { WouldBlockError } from './api.ts';
import { type Exceptions, Failure, toError } from './exceptions.ts';
import type { SystemClasses } from './system-classes.ts';

const IDLE_THREADS_KEPT = 16;
/** Each level of Java calling JavaScript calling Java takes some of the host's stack. */
const DEEPEST_NESTING = 100;
/** Other threads may never stop while a synchronous call waits for the event loop. In milliseconds. */
const LONGEST_WAIT = 10_000;

/** A task that waits for a call, and ends as that does. */
const RELAY = {
  next: (value: unknown) => ({ done: true, value }),
  throw(error: unknown): never {
    throw error;
  },
} as unknown as Task<unknown>;

interface Parts {
  readonly vm: Runtime;
  readonly classes: SystemClasses;
  readonly exceptions: Exceptions;
  /** Throws why the VM has ended, if it has. */
  checkRunning(): void;
}

/** A Java thread that runs JavaScript's calls, one at a time. */
class Worker {
  readonly thread: JavaThread;
  /** It is inside a callback, and does not belong to the pool. */
  readonly isLent: boolean;
  isBusy = false;
  hasFailed = false;
  outcome: unknown;
  /** A task, or a static method that has run before and the primitives to give it. */
  private work: Task<unknown> | Method | undefined;
  private args: Argument[] | undefined;
  /** Takes over when the task ends, unless a synchronous caller is waiting for that. */
  onEnd: (() => void) | undefined;
  readonly start: () => void;

  constructor(parts: Parts, thread: JavaThread, isLent: boolean) {
    this.thread = thread;
    this.isLent = isLent;
    const { vm } = parts;
    const end = (hasFailed: boolean, outcome: unknown): void => {
      vm.handles.release(thread, call.mark);
      vm.scheduler.block(Infinity);
      this.isBusy = false;
      this.hasFailed = hasFailed;
      this.outcome = outcome;
      this.work = undefined;
      if (this.onEnd) vm.scheduler.afterSlice(this.onEnd);
      this.onEnd = undefined;
    };
    const succeed = (value: unknown): void => end(false, value);
    const fail = (error: unknown): void => end(true, error);
    const describe = (error: unknown): void => vm.tasks.start(parts.exceptions.fromJava(error), fail, fail, call.mark);
    const call = { task: RELAY, mark: 0, onResult: succeed, onError: describe, awaitedType: 'V' };
    this.start = () => {
      call.mark = thread.handles.length;
      if (!this.args) return vm.tasks.start(this.work as Task<unknown>, succeed, describe);
      const method = this.work as Method;
      try {
        vm.tasks.pushFrame(thread.stack, method, this.args, Stub.upcall);
      } catch (error) {
        return describe(error);
      }
      call.awaitedType = method.returnType;
      thread.activations.push(call);
    };
  }

  assign(work: Task<unknown> | Method, args?: Argument[]): void {
    this.work = work;
    this.args = args;
    this.isBusy = true;
    this.thread.resumption = this.start;
  }
}

/** Runs tasks for JavaScript on Java threads, and JavaScript for those threads. */
export class Calls {
  private readonly parts: Parts;
  private readonly vm: Runtime;
  private readonly keepAlive: (isBusy: boolean) => void;
  private readonly main: Worker;
  private isMainFree = true;
  private onMainFree: (() => void) | undefined;
  private readonly idle: Worker[] = [];
  /** How to reject each call in progress. */
  private readonly pending = new Set<(error: unknown) => void>();
  private lent: Worker | undefined;
  private nesting = 0;
  private threadsMade = 0;

  constructor(parts: Parts, keepAlive: (isBusy: boolean) => void) {
    this.parts = parts;
    this.vm = parts.vm;
    this.keepAlive = keepAlive;
    const [main] = this.vm.threads.all.values();
    this.main = new Worker(parts, main, false);
  }

  async later<T>(task: Task<T>): Promise<T> {
    try {
      return await this.track<T>((resolve, reject) => {
        const worker = this.take(task);
        worker.onEnd = () => {
          (worker.hasFailed ? reject : resolve)(worker.outcome as T);
          this.giveBack(worker);
        };
        this.vm.scheduler.wake(worker.thread);
      });
    } catch (error) {
      // An error that is made here has the frames of those who await it.
      throw error instanceof Failure ? toError(error) : error;
    }
  }

  /** Runs a task, or, faster, a static method of an initialized class on primitives. */
  now<T>(work: Task<T> | Method, args?: Argument[]): T {
    const { scheduler } = this.vm;
    if (scheduler.isInSlice) throw new WouldBlockError('a stream or a host cannot call Java synchronously');
    const worker = this.lent && !this.lent.isBusy ? this.lent : this.take(work, args);
    if (worker.isLent) worker.assign(work, args);
    scheduler.runNow(worker.thread);
    if (worker.isBusy) this.waitFor(worker);
    const { hasFailed, outcome } = worker;
    this.giveBack(worker);
    if (!hasFailed) return outcome as T;
    throw outcome instanceof Failure ? toError(outcome) : outcome;
  }

  /** Takes the main thread out of the pool for good, once it is free, and gives it to `work`. */
  withMainThread<T>(work: () => Promise<T>): Promise<T> {
    return this.track<T>((resolve, reject) => {
      this.onMainFree = () => void work().then(resolve, reject);
      if (!this.isMainFree) return;
      this.isMainFree = false;
      this.onMainFree();
    });
  }

  /**
   * Runs JavaScript for the current thread, between two slices, and waits for the promise that it may return. The
   * thread runs its synchronous calls, which therefore hold the thread's monitors.
   */
  *callOut(work: () => unknown): Task<{ hasFailed: boolean; value: unknown }> {
    const { thread, scheduler } = this.vm;
    let outcome: { hasFailed: boolean; value: unknown } | undefined;
    scheduler.afterSlice(() => {
      const { resumption } = thread;
      const outer = this.lent;
      const worker = (this.lent = new Worker(this.parts, thread, true));
      const resume = (hasFailed: boolean, value: unknown): void => {
        if (worker.isBusy) return void (worker.onEnd = () => resume(hasFailed, value));
        outcome = { hasFailed, value };
        thread.resumption = resumption;
        scheduler.wake(thread);
      };
      try {
        if (++this.nesting > DEEPEST_NESTING) throw new RangeError('Java and JavaScript call each other too deeply');
        const value = work();
        if (!isThenable(value)) return resume(false, value);
        Promise.resolve(value).then(resume.bind(undefined, false), resume.bind(undefined, true));
      } catch (error) {
        resume(true, error);
      } finally {
        this.nesting--;
        this.lent = outer;
      }
    });
    while (!outcome) yield SUSPEND;
    return outcome;
  }

  rejectAll(error: unknown): void {
    for (const reject of this.pending) reject(error);
  }

  private track<T>(begin: (resolve: (value: T) => void, reject: (error: unknown) => void) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      const forget = (): void => {
        if (this.pending.delete(fail) && this.pending.size === 0) this.keepAlive(false);
      };
      const fail = (error: unknown): void => (forget(), reject(error));
      if (this.pending.add(fail).size === 1) this.keepAlive(true);
      try {
        begin((value) => (forget(), resolve(value)), fail);
      } catch (error) {
        fail(error);
      }
    });
  }

  /** Runs every thread that can run until the worker's task ends. */
  private waitFor(worker: Worker): void {
    const { scheduler } = this.vm;
    let blockedSince = Infinity;
    while (worker.isBusy) {
      const now = performance.now();
      blockedSince = worker.thread.isRunnable ? Infinity : Math.min(blockedSince, now);
      if (now - blockedSince < LONGEST_WAIT && scheduler.runNow()) continue;
      this.parts.checkRunning();
      worker.onEnd = () => this.giveBack(worker);
      throw new WouldBlockError('this call waits for a timer, input, output or a promise: use the asynchronous form');
    }
  }

  private take(work: Task<unknown> | Method, args?: Argument[]): Worker {
    let worker = this.isMainFree ? this.main : this.idle.pop();
    this.isMainFree = false;
    if (worker) {
      worker.assign(work, args);
    } else {
      worker = new Worker(this.parts, this.vm.threads.create(), false);
      worker.assign(this.attach(args ? this.vm.call(work as Method, ...args) : (work as Task<unknown>)));
    }
    return worker;
  }

  private *attach(task: Task<unknown>): Task<unknown> {
    const { vm } = this;
    yield* attachCurrentThread(vm, mainThreadGroup(vm), `JavaScript-${++this.threadsMade}`, true);
    vm.objects.set(vm.thread.object, 'contextClassLoader', this.parts.classes.loader.object);
    return yield* task;
  }

  private giveBack(worker: Worker): void {
    worker.outcome = undefined;
    if (worker.isLent) return;
    const { vm } = this;
    if (worker === this.main) {
      if (this.onMainFree) this.onMainFree();
      else this.isMainFree = true;
    } else if (this.idle.length < IDLE_THREADS_KEPT) {
      this.idle.push(worker);
    } else {
      worker.thread.resumption = () => vm.tasks.start(vm.threads.exit(0));
      vm.scheduler.wake(worker.thread);
    }
  }
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | null | undefined)?.then === 'function';
}
