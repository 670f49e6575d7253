import { langError, type LoaderData } from '@tazza/loader/internal';
import type { Handle, JavaThread, Runtime } from '@tazza/runtime/internal';
import type { Lane } from '../machine/lane.ts';
import { CONTROL, Control } from '../machine/layout.ts';
import { STACK_BYTES } from '../machine/machine.ts';
import type { ProcessMemory } from '../machine/process-memory.ts';
import { Misuse } from '../misuse.ts';
import type { Route } from '../routes.ts';
import type { Session } from '../session.ts';
import { RefType } from './references.ts';

/** What is left of a stack for the C function that is called last. */
const STACK_RESERVE = 2 ** 20;
/** `DeleteLocalRef` looks this far for the reference's place in its frame. Further back, the place is just left. */
const RECENT_LOCALS = 16;

/** What a call of C changes in its thread's environment, as that was before. */
export interface Call {
  readonly route: Route;
  readonly lane: Lane | undefined;
  readonly loader: LoaderData | undefined;
  readonly localCount: number;
  readonly frameCount: number;
  /** A local reference to an exception that C has left pending while it called Java. */
  readonly exception: number;
  readonly outer: Call | undefined;
  /** Whether the thread has come into the library by it. */
  readonly isFirst: boolean;
}

/** One Java thread's `JNIEnv`. */
export class Environment {
  readonly session: Session;
  readonly vm: Runtime;
  readonly memory: ProcessMemory;
  readonly thread: JavaThread;
  readonly address: number;
  readonly exception: Handle;
  /** The lane of the innermost call in progress, or of the thread that has attached itself. */
  lane: Lane | undefined;
  /** The thread of the system that runs its calls, once one has needed that. */
  ownThread: Lane | undefined;
  call: Call | undefined;
  /** Where `FindClass` looks, if not in the system class loader. */
  loader: LoaderData | undefined;
  /** How many entries at the bottom of its lock stack are those of `MonitorEnter`. */
  monitors = 0;
  /** The function whose exception C has yet to check for, under `-Xcheck:jni`. */
  unchecked: string | undefined;
  isDetaching = false;
  private readonly locals: number[] = [];
  /** Where each frame of `PushLocalFrame` starts among the locals. */
  private readonly frames: number[] = [];

  constructor(session: Session, thread: JavaThread) {
    this.session = session;
    this.vm = session.vm;
    this.memory = session.memory;
    this.thread = thread;
    this.address = session.platform.libc('malloc', 8);
    this.memory.setPointer(this.address, CONTROL + Control.nativeInterface);
    this.exception = this.vm.handles.global(0);
  }

  /** The lane that {@link enter} would give, if that is a fiber and the call is the thread's only one. */
  quickLane(route: Route): Lane | undefined {
    if (route.latest !== this.address) return undefined;
    const isQuick = this.lane === undefined && !route.usesThreads && route.callers === 0 && !this.session.isChecked;
    return isQuick ? this.session.machine.nextFiber : undefined;
  }

  /** Begins a call of C, with a frame for its local references. */
  enter(route: Route, loader: LoaderData | undefined): Lane {
    const { lane: outerLane, call: outer } = this;
    let isFirst = true;
    for (let call = outer; call && isFirst; call = call.outer) isFirst = call.route !== route;
    route.noteCaller(this.address);
    const lane = this.laneFor(route, isFirst);
    const localCount = this.locals.length;
    const exception = this.local(this.exception.object);
    const frameCount = this.frames.length;
    this.call = { route, lane: outerLane, loader: this.loader, localCount, frameCount, exception, outer, isFirst };
    if (isFirst) route.callers++;
    this.exception.object = 0;
    this.loader = loader;
    return (this.lane = lane);
  }

  /** Ends the innermost call, and gives the exception that it has left, or null. */
  leave(): number {
    const call = this.call as Call;
    const lane = this.lane as Lane;
    const thrown = this.exception.object;
    this.exception.object = this.session.references.get(call.exception);
    this.releaseLocals(call.localCount);
    while (this.frames.length > call.frameCount) this.frames.pop();
    if (lane.isFiber && lane !== call.lane) this.session.machine.giveBack(lane);
    if (call.isFirst) call.route.callers--;
    this.lane = call.lane;
    this.loader = call.loader;
    this.call = call.outer;
    this.unchecked = undefined;
    return thrown;
  }

  /** Ends the innermost call, and throws the exception that it has left. */
  leaveThrowing(): void {
    const thrown = this.leave();
    if (thrown !== 0) throw this.vm.throwables.wrap(thrown);
  }

  local(object: number): number {
    if (object === 0) return 0;
    const reference = this.session.references.add(object, RefType.Local);
    this.locals.push(reference);
    return reference;
  }

  deleteLocal(reference: number): void {
    const { locals } = this;
    this.session.references.delete(reference);
    const first = Math.max(this.call?.localCount ?? 0, this.frames.at(-1) ?? 0, locals.length - RECENT_LOCALS);
    const at = locals.indexOf(reference, first);
    if (at < 0) return;
    locals[at] = locals[locals.length - 1];
    locals.pop();
  }

  pushFrame(): void {
    this.frames.push(this.locals.length);
  }

  popFrame(): void {
    if (this.frames.length > (this.call?.frameCount ?? 0)) this.releaseLocals(this.frames.pop() as number);
  }

  /** The object behind a reference. One that has been deleted is null, unless calls are checked. */
  resolve(reference: number): number {
    if (this.session.isChecked) this.validate(reference);
    return this.session.references.get(reference);
  }

  validate(reference: number): void {
    const type = this.session.references.typeOf(reference);
    if (reference !== 0 && type === RefType.Invalid) {
      throw new Misuse('Bad global or local ref passed to JNI: it has been deleted, or has outlived its native method');
    }
    if (type === RefType.Local && this.locals.lastIndexOf(reference) < 0) {
      throw new Misuse('Bad global or local ref passed to JNI: it is a local reference of another thread');
    }
  }

  /** For a thread that has ended or detached. */
  free(): void {
    this.releaseLocals(0);
    this.vm.handles.free(this.exception.slot);
    if (this.ownThread) this.session.machine.dismiss(this.ownThread);
    this.memory.free(this.address);
  }

  private releaseLocals(count: number): void {
    const { locals } = this;
    while (locals.length > count) this.session.references.delete(locals.pop() as number);
  }

  /**
   * To C all fibers are one thread, so its locks would not keep them apart. Hence while one Java thread is inside a
   * library, the others call it from threads of their own.
   */
  private laneFor(route: Route, isFirst: boolean): Lane {
    const { lane } = this;
    const needsThread = route.usesThreads || (isFirst && route.callers > 0);
    const chosen = lane && !(lane.isFiber && needsThread) ? lane : undefined;
    if (chosen && chosen.highestFrame - chosen.frame > STACK_BYTES - STACK_RESERVE)
      throw langError('StackOverflowError');
    return (
      chosen ?? (needsThread ? (this.ownThread ??= this.session.machine.newThread()) : this.session.machine.takeFiber())
    );
  }
}
