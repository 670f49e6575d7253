import { HeapExhausted, type ObjectReference } from '@tazza/heap-gc';
import { JavaError, langError, type Task } from '@tazza/loader';
import { SAFEPOINT, SUSPEND, Thrown, type Value } from '@tazza/runtime';
import type { Entries, Entry } from './entries.ts';
import { Arguments } from './env/arguments.ts';
import { checkCall } from './env/checks.ts';
import type { Environment } from './env/environment.ts';
import { type Outcome, Status, STATUS } from './env/functions.ts';
import type { BridgedVm, Shared } from './env/shared.ts';
import type { Coroutine } from './machine/coroutine.ts';
import { Event, FiberOutcome } from './machine/layout.ts';
import type { Machine } from './machine/machine.ts';
import { CLOSED_STUB, Misuse } from './misuse.ts';
import type { Reports } from './reports.ts';
import type { Route } from './routes.ts';

/** The milliseconds for which a run that must repeat exactly waits for C, before it takes C to wait for Java. */
const DETERMINISTIC_WAIT = 1000;

type Finish<T> = (env: Environment, coroutine: Coroutine) => T;

/** Passes control to C, and serves what it asks for until it returns. */
export class Dispatcher {
  private readonly vm: BridgedVm;
  private readonly machine: Machine;
  private readonly entries: Entries;
  private readonly reports: Reports;
  private readonly isChecked: boolean;
  private readonly isDeterministic: boolean;

  constructor({ vm, reports, isChecked, options }: Shared, machine: Machine, entries: Entries) {
    this.vm = vm;
    this.machine = machine;
    this.entries = entries;
    this.reports = reports;
    this.isChecked = isChecked;
    this.isDeterministic = options.isDeterministic === true;
  }

  /** Lets C do what has been set up. If this gives false C is still at it, on the coroutine's thread. */
  resume(coroutine: Coroutine, route: Route | undefined): boolean {
    const { machine } = this;
    if (!(coroutine.isFiber && machine.canLend && route?.takesVmThread())) return machine.resume(coroutine);
    const outcome = machine.lend(coroutine);
    if (outcome === FiberOutcome.Stopped) return true;
    route.noteMigration();
    this.vm.fuel.lookAtClock();
    return outcome === FiberOutcome.StoppedOnThread;
  }

  /** Makes the call that has been set up on the thread's coroutine, and gives what `finish` makes of it. */
  run<T>(env: Environment, coroutine: Coroutine, finish: Finish<T>): T | Task<T> {
    const hasAnswered = this.resume(coroutine, env.call?.route);
    return hasAnswered && coroutine.hasReturned
      ? finish(env, coroutine)
      : this.serve(env, coroutine, hasAnswered, finish);
  }

  /** Serves C's requests until its call returns, or its thread detaches or ends. */
  *serve<T>(env: Environment, coroutine: Coroutine, hasAnsweredAtFirst: boolean, finish: Finish<T>): Task<T> {
    const { vm } = this;
    const { thread, scheduler } = vm;
    const mark = thread.handles.length;
    for (let hasAnswered = hasAnsweredAtFirst; ; hasAnswered = this.resume(coroutine, env.call?.route)) {
      if (!hasAnswered) yield* this.awaitAnswer(coroutine, env.call?.route);
      const { event } = coroutine;
      if (event === Event.Exiting && env.call) yield* this.fail('The thread has exited inside a native method');
      if (event < 0) break;
      const entry = this.entries.get(event) ?? (yield* this.fail(CLOSED_STUB));
      try {
        const outcome = this.begin(env, coroutine, entry);
        this.answer(env, coroutine, entry, typeof outcome === 'object' ? yield* outcome : outcome);
      } catch (error) {
        yield* this.answerFailure(env, coroutine, entry, error);
      }
      vm.handles.release(thread, mark);
      if (env.isDetaching && !env.call) break;
      vm.fuel.spendOnSlowPath();
      if (!vm.fuel.poll()) {
        yield* vm.fuel.pause();
      } else if (scheduler.unwindCause !== undefined) {
        yield SAFEPOINT;
        vm.collector.atSafepoint();
      }
    }
    return finish(env, coroutine);
  }

  private *fail(problem: string): Task<never> {
    this.reports.fail(problem);
    for (;;) yield SUSPEND;
  }

  private *awaitAnswer(coroutine: Coroutine, route: Route | undefined): Task {
    const { thread, scheduler } = this.vm;
    if (route?.mayBeAwaited && this.isDeterministic) {
      if (this.machine.wait(coroutine, DETERMINISTIC_WAIT)) return;
      route.mayBeAwaited = false;
    }
    // A synchronous call from JavaScript cannot wait for the event loop, and so for a ring.
    while (route?.mayBeAwaited && !scheduler.isInTurn) {
      if (this.machine.wait(coroutine, 1)) return;
      scheduler.block(0);
      yield SUSPEND;
    }
    if (!coroutine.unwatch()) return;
    coroutine.onRing = () => {
      coroutine.onRing = undefined;
      scheduler.wake(thread);
    };
    while (coroutine.onRing) yield SUSPEND;
  }

  private begin(env: Environment, coroutine: Coroutine, entry: Entry): Outcome | Task<Outcome> {
    const { frame } = coroutine;
    if (frame > coroutine.highestFrame) coroutine.highestFrame = frame;
    const args = new Arguments(env, frame);
    // The first argument is the `JNIEnv` or the `JavaVM`.
    if (this.isChecked && entry.kind === 'environment') checkCall(env, entry.name, args.pointer());
    else args.skip();
    return entry.function[1](env, args);
  }

  private answer(env: Environment, coroutine: Coroutine, entry: Entry, outcome: Outcome): void {
    if (entry.kind === 'upcall') return;
    if (this.isChecked && entry.name.startsWith('Call')) env.unchecked = entry.name;
    const type = entry.function[0];
    const value: Value = typeof outcome === 'bigint' ? outcome : Number(outcome ?? 0);
    coroutine.answer(type, type === 'L' ? env.local(value as ObjectReference) : value);
  }

  private *answerFailure(
    env: Environment,
    coroutine: Coroutine,
    { name, function: [type] }: Entry,
    error: unknown,
  ): Task {
    if (error instanceof Misuse)
      yield* this.fail(name === 'FatalError' ? error.message : `${error.message} (in ${name})`);
    env.exception.object = yield* this.exceptionFor(error);
    coroutine.answer(type, type === STATUS ? Status.ERR : 0);
  }

  /** C must get an answer whatever happens, so the failure to make one exception becomes the next. */
  private *exceptionFor(error: unknown): Task<ObjectReference> {
    const isTooLarge =
      error instanceof HeapExhausted || (error instanceof RangeError && /length|allocation/.test(error.message));
    try {
      return yield* this.vm.throwables.objectOf(isTooLarge ? langError('OutOfMemoryError', 'Java heap space') : error);
    } catch (next) {
      if (next instanceof JavaError || next instanceof Thrown) return yield* this.exceptionFor(next);
      throw next;
    }
  }
}
