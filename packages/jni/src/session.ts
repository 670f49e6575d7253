import { HeapExhausted } from '@tazza/heap-gc';
import { type Field, type JavaClass, JavaError, langError, type Method, type Task } from '@tazza/loader';
import { type JavaThread, type Native, type Runtime, SAFEPOINT, SUSPEND, Thrown, type Value } from '@tazza/runtime';
import { Arguments } from './env/arguments.ts';
import { Environment } from './env/environment.ts';
import { type JniFunction, type Outcome, Status, STATUS } from './env/functions.ts';
import { Loans } from './env/loans.ts';
import { MemberIds } from './env/members.ts';
import { References } from './env/references.ts';
import { FUNCTION_NAMES, FUNCTIONS, RESERVED_SLOTS } from './env/table.ts';
import { INVOCATION_FUNCTIONS, INVOKE_INTERFACE, meetStranger, RESERVED_INVOKE_SLOTS } from './invocation.ts';
import type { Lane } from './machine/lane.ts';
import { CONTROL, Control, ENTRY_COUNT, Event, FiberOutcome } from './machine/layout.ts';
import { Machine } from './machine/machine.ts';
import { ProcessMemory } from './machine/process-memory.ts';
import { CLOSED_STUB, Misuse } from './misuse.ts';
import { nativeMethod } from './native-method.ts';
import type { BridgeOptions } from './options.ts';
import type { Platform } from './platform.ts';
import { Reports } from './reports.ts';
import { type Route, Routes } from './routes.ts';

/** For virtual threads. */
const MOST_SPARE_FIBERS = 16;
/** The milliseconds for which a run that must repeat exactly waits for C, before it takes C to wait for Java. */
const DETERMINISTIC_WAIT = 1000;
/** Each version of JNI, after the release that brought it. */
const VERSIONS = [
  [1, 0x1_0001],
  [2, 0x1_0002],
  [4, 0x1_0004],
  [6, 0x1_0006],
  [8, 0x1_0008],
  [9, 0x9_0000],
  [10, 0xa_0000],
  [19, 0x13_0000],
  [20, 0x14_0000],
  [21, 0x15_0000],
  [24, 0x18_0000],
];

type Finish<T> = (env: Environment, lane: Lane) => T;

/** What C reaches through a function pointer. */
export interface Entry {
  readonly name: string;
  /** Whose first argument is a `JNIEnv`; that needs no Java thread; or, the last two, for which the caller is attached. */
  readonly kind: 'environment' | 'invocation' | 'upcall' | 'crash';
  /** The body of an upcall sets up the answer itself. */
  readonly function: JniFunction;
}

/** The parts between one VM and C, and the conversation between the two. */
export class Session {
  readonly vm: Runtime;
  readonly options: BridgeOptions;
  readonly platform: Platform;
  readonly isChecked: boolean;
  readonly memory: ProcessMemory;
  readonly machine: Machine;
  readonly references: References;
  readonly loans: Loans;
  readonly routes: Routes;
  readonly reports: Reports;
  readonly methods = new MemberIds<Method>('method', 0x1002);
  readonly fields = new MemberIds<Field>('field', 0x1004);
  readonly versions: readonly number[];
  readonly entries: (Entry | undefined)[] = [];
  readonly environments = new Map<JavaThread, Environment>();
  readonly spareFibers: Lane[] = [];
  private readonly freeEntries: number[] = [];
  private readonly bootClasses = new Map<string, JavaClass>();
  private latest: Environment | undefined;
  private nextSweep = 0;

  constructor(vm: Runtime, options: BridgeOptions) {
    this.vm = vm;
    this.options = options;
    this.platform = options.platform;
    this.isChecked = options.isChecked;
    this.memory = new ProcessMemory(vm, this.platform, options.mappedFiles);
    this.machine = new Machine(this.platform, this.memory, options.mode, (lane) => meetStranger(this, lane));
    this.references = new References(vm);
    this.loans = new Loans(vm, this.memory, this.isChecked);
    this.routes = new Routes(this.platform, this.memory, options.mode);
    this.reports = new Reports(vm, options.print);
    this.versions = VERSIONS.filter(([release]) => release <= options.jdk.feature).map(([, version]) => version);

    const { memory } = this;
    FUNCTION_NAMES.forEach((name, i) => {
      const address = this.addEntry({ name, kind: 'environment', function: FUNCTIONS[name] });
      memory.setPointer(CONTROL + Control.nativeInterface + 8 * (RESERVED_SLOTS + i), address);
    });
    INVOKE_INTERFACE.forEach((name, i) => {
      const address = this.addEntry({ name, kind: 'invocation', function: INVOCATION_FUNCTIONS[name] });
      memory.setPointer(CONTROL + Control.invokeInterface + 8 * (RESERVED_INVOKE_SLOTS + i), address);
    });
    memory.setPointer(CONTROL + Control.javaVm, CONTROL + Control.invokeInterface);
  }

  /** The newest version of JNI that the class library's release knows. */
  get version(): number {
    return this.versions[this.versions.length - 1];
  }

  /** That of the running thread. */
  get env(): Environment {
    const { thread } = this.vm;
    if (this.latest?.thread === thread) return this.latest;
    return (this.latest = this.environments.get(thread) ?? this.newEnvironment(thread));
  }

  /** Faster than the boot loader's own dictionary. */
  bootClass(name: string): JavaClass {
    let type = this.bootClasses.get(name);
    if (!type) this.bootClasses.set(name, (type = this.vm.classes.boot(name)));
    return type;
  }

  /** Gives its address, or 0 if there is no more room. */
  addEntry(entry: Entry): number {
    const number = this.freeEntries.pop() ?? this.entries.length;
    if (number >= ENTRY_COUNT) return 0;
    this.entries[number] = entry;
    return this.machine.entry(number);
  }

  removeEntry(number: number): void {
    this.entries[number] = undefined;
    this.freeEntries.push(number);
  }

  nativeAt(method: Method, address: number): Native {
    return nativeMethod(this, method, address);
  }

  forget(env: Environment): void {
    this.environments.delete(env.thread);
    this.latest = undefined;
    env.free();
  }

  /** A platform thread gets a new one, so that it meets no other thread's thread-local variables. */
  takeFiber(isVirtual: boolean): Lane {
    return (isVirtual ? this.spareFibers.pop() : undefined) ?? this.machine.newFiber();
  }

  giveBack(fiber: Lane): void {
    if (this.spareFibers.length < MOST_SPARE_FIBERS) this.spareFibers.push(fiber);
    else this.machine.dismiss(fiber);
  }

  /** Lets C do what has been set up. If this gives false C is still at it, on the lane's thread. */
  resume(lane: Lane, route: Route | undefined): boolean {
    const { machine } = this;
    if (!(lane.isFiber && machine.canLend && route?.takesVmThread())) return machine.resume(lane);
    const outcome = machine.lend(lane);
    if (outcome === FiberOutcome.Stopped) return true;
    route.noteEviction();
    this.vm.fuel.lookAtClock();
    return outcome === FiberOutcome.StoppedOnThread;
  }

  /** Makes the call that has been set up on the thread's lane, and gives what `finish` makes of it. */
  run<T>(env: Environment, lane: Lane, finish: Finish<T>): T | Task<T> {
    const hasAnswered = this.resume(lane, env.call?.route);
    return hasAnswered && lane.hasReturned ? finish(env, lane) : this.converse(env, lane, hasAnswered, finish);
  }

  /** Serves C's requests until its call returns, or its thread detaches or ends. */
  *converse<T>(env: Environment, lane: Lane, hasAnsweredAtFirst: boolean, finish: Finish<T>): Task<T> {
    const { vm } = this;
    const { thread, scheduler } = vm;
    const mark = thread.handles.length;
    for (let hasAnswered = hasAnsweredAtFirst; ; hasAnswered = this.resume(lane, env.call?.route)) {
      if (!hasAnswered) yield* this.awaitAnswer(lane, env.call?.route);
      const { event } = lane;
      if (event === Event.Exiting && env.call) yield* this.fail('The thread has exited inside a native method');
      if (event < 0) break;
      const entry = this.entries[event] ?? (yield* this.fail(CLOSED_STUB));
      try {
        const outcome = this.begin(env, lane, entry);
        this.answer(env, lane, entry, typeof outcome === 'object' ? yield* outcome : outcome);
      } catch (error) {
        yield* this.answerFailure(env, lane, entry, error);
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
    return finish(env, lane);
  }

  private *fail(problem: string): Task<never> {
    this.reports.fail(problem);
    for (;;) yield SUSPEND;
  }

  private *awaitAnswer(lane: Lane, route: Route | undefined): Task {
    const { thread, scheduler } = this.vm;
    if (route?.mayBeAwaited && this.options.isDeterministic) {
      if (this.machine.wait(lane, DETERMINISTIC_WAIT)) return;
      route.mayBeAwaited = false;
    }
    // A synchronous call from JavaScript cannot wait for the event loop, and so for a ring.
    while (route?.mayBeAwaited && !scheduler.isInTurn) {
      if (this.machine.wait(lane, 1)) return;
      scheduler.block(0);
      yield SUSPEND;
    }
    if (!lane.unwatch()) return;
    lane.onRing = () => {
      lane.onRing = undefined;
      scheduler.wake(thread);
    };
    while (lane.onRing) yield SUSPEND;
  }

  private begin(env: Environment, lane: Lane, entry: Entry): Outcome | Task<Outcome> {
    const { frame } = lane;
    if (frame > lane.highestFrame) lane.highestFrame = frame;
    const args = new Arguments(env, frame);
    // The first argument is the `JNIEnv` or the `JavaVM`.
    if (this.isChecked && entry.kind === 'environment') this.reports.checkCall(env, entry.name, args.pointer());
    else args.skip();
    return entry.function[1](env, args);
  }

  private answer(env: Environment, lane: Lane, entry: Entry, outcome: Outcome): void {
    if (entry.kind === 'upcall') return;
    if (this.isChecked && entry.name.startsWith('Call')) env.unchecked = entry.name;
    const type = entry.function[0];
    const value: Value = typeof outcome === 'bigint' ? outcome : Number(outcome ?? 0);
    lane.answer(type, type === 'L' ? env.local(value as number) : value);
  }

  private *answerFailure(env: Environment, lane: Lane, { name, function: [type] }: Entry, error: unknown): Task {
    if (error instanceof Misuse)
      yield* this.fail(name === 'FatalError' ? error.message : `${error.message} (in ${name})`);
    env.exception.object = yield* this.exceptionFor(error);
    lane.answer(type, type === STATUS ? Status.ERR : 0);
  }

  /** C must get an answer whatever happens, so the failure to make one exception becomes the next. */
  private *exceptionFor(error: unknown): Task<number> {
    const isTooLarge =
      error instanceof HeapExhausted || (error instanceof RangeError && /length|allocation/.test(error.message));
    try {
      return yield* this.vm.throwables.objectOf(isTooLarge ? langError('OutOfMemoryError', 'Java heap space') : error);
    } catch (next) {
      if (next instanceof JavaError || next instanceof Thrown) return yield* this.exceptionFor(next);
      throw next;
    }
  }

  /** Those of threads that have ended are freed whenever the number has doubled. */
  private newEnvironment(thread: JavaThread): Environment {
    const { environments, vm } = this;
    if (environments.size >= this.nextSweep) {
      for (const [owner, env] of environments) if (vm.threads.all.get(owner.address) !== owner) this.forget(env);
      this.nextSweep = 2 * environments.size;
    }
    const env = new Environment(this, thread);
    environments.set(thread, env);
    return env;
  }
}
