import { HeapExhausted } from '@tazza/heap-gc';
import { type Field, JavaError, langError, type Method, type Task } from '@tazza/loader';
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
import { CONTROL, Control, ENTRY_COUNT, Event } from './machine/layout.ts';
import { Machine } from './machine/machine.ts';
import { ProcessMemory } from './machine/process-memory.ts';
import { Misuse } from './misuse.ts';
import { nativeMethod } from './native-method.ts';
import type { BridgeOptions } from './options.ts';
import type { Platform } from './platform.ts';
import { Reports } from './reports.ts';
import { Routes } from './routes.ts';

/** C that never returns still lets other threads and the event loop run, after this many of its requests. */
const REQUESTS_PER_TURN = 10_000;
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

/** What C reaches through a function pointer. */
export interface Entry {
  readonly name: string;
  /** Whose first argument is a `JNIEnv`; that needs no Java thread; or for which the caller's thread is attached. */
  readonly kind: 'environment' | 'invocation' | 'upcall';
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
  private readonly freeEntries: number[] = [];
  private latest: Environment | undefined;
  private nextSweep = 0;

  constructor(vm: Runtime, options: BridgeOptions) {
    this.vm = vm;
    this.options = options;
    this.platform = options.platform;
    this.isChecked = options.isChecked;
    this.memory = new ProcessMemory(vm, this.platform, options.mappedFiles);
    this.machine = new Machine(this.platform, this.memory, (lane) => meetStranger(this, lane));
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

  /** Makes the call that has been set up on the thread's lane, and gives what `finish` makes of it. */
  run<T>(env: Environment, lane: Lane, finish: (env: Environment, lane: Lane) => T): T | Task<T> {
    let hasAnswered;
    try {
      hasAnswered = this.machine.resume(lane);
    } catch (error) {
      env.leave();
      throw error;
    }
    return hasAnswered && lane.hasReturned ? finish(env, lane) : this.runSlowly(env, lane, hasAnswered, finish);
  }

  /** Serves C's requests until its call returns, or its thread detaches or ends. */
  *converse(env: Environment, lane: Lane, hasAnsweredAtFirst: boolean): Task {
    const { vm, machine } = this;
    const { thread, scheduler } = vm;
    for (let hasAnswered = hasAnsweredAtFirst, count = 1; ; hasAnswered = machine.resume(lane), count++) {
      if (!hasAnswered) yield* this.awaitRing(lane);
      if (lane.event === Event.Exiting && env.call) yield* this.fail('The thread has exited inside a native method');
      if (lane.event < 0) return;
      const mark = thread.handles.length;
      yield* this.serve(env, lane);
      vm.handles.release(thread, mark);
      if (env.isDetaching && !env.call) return;
      if (count % REQUESTS_PER_TURN === 0) {
        scheduler.block(0);
        yield SUSPEND;
      } else if (scheduler.unwindCause !== undefined) {
        yield SAFEPOINT;
        vm.collector.atSafepoint();
      }
    }
  }

  /** It never returns. */
  *fail(problem: string): Task {
    this.reports.fail(problem);
    for (;;) yield SUSPEND;
  }

  private *runSlowly<T>(
    env: Environment,
    lane: Lane,
    hasAnswered: boolean,
    finish: (env: Environment, lane: Lane) => T,
  ): Task<T> {
    yield* this.converse(env, lane, hasAnswered);
    return finish(env, lane);
  }

  private *awaitRing(lane: Lane): Task {
    const { thread, scheduler } = this.vm;
    lane.onRing = () => {
      lane.onRing = undefined;
      scheduler.wake(thread);
    };
    while (lane.onRing) yield SUSPEND;
  }

  private *serve(env: Environment, lane: Lane): Task {
    const entry = this.entries[lane.event];
    if (!entry) return yield* this.fail('An upcall stub has been called after its arena was closed');
    const { name, kind } = entry;
    const [type, body] = entry.function;
    const { frame } = lane;
    if (frame > lane.highestFrame) lane.highestFrame = frame;
    const args = new Arguments(env, frame);
    try {
      const first = args.pointer();
      if (this.isChecked && kind === 'environment') this.reports.checkCall(env, name, first);
      const outcome = body(env, args);
      const value = typeof outcome === 'object' ? yield* outcome : outcome;
      if (this.isChecked && name.startsWith('Call')) env.unchecked = name;
      if (kind !== 'upcall') this.answer(env, lane, type, value);
    } catch (error) {
      if (error instanceof Misuse)
        yield* this.fail(name === 'FatalError' ? error.message : `${error.message} (in ${name})`);
      env.exception.object = yield* this.exceptionFor(error);
      lane.answer('J', type === STATUS ? Status.ERR : 0);
      lane.answer('D', 0);
    }
  }

  private answer(env: Environment, lane: Lane, type: string, outcome: Outcome): void {
    const value: Value = typeof outcome === 'bigint' ? outcome : Number(outcome ?? 0);
    lane.answer(type, type === 'L' ? env.local(value as number) : value);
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
