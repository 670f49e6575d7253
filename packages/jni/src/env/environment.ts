import type { ObjectReference } from '@tazza/heap-gc';
import { langError, type LoaderData } from '@tazza/loader';
import type { Handle, JavaThread } from '@tazza/runtime';
import type { Coroutine } from '../machine/coroutine.ts';
import { CONTROL, Control } from '../machine/layout.ts';
import { STACK_BYTES } from '../machine/machine.ts';
import type { ProcessMemory } from '../machine/process-memory.ts';
import { Misuse } from '../misuse.ts';
import type { Route } from '../routes.ts';
import { RefType } from './references.ts';
import type { BridgedVm, Shared } from './shared.ts';

/** What is left of a stack for the C function that is called last. */
const STACK_RESERVE = 2 ** 20;
/** `DeleteLocalRef` looks this far for the reference's place in its frame. Further back, the place is just left. */
const RECENT_LOCALS = 16;

/** What a call of C changes in its thread's environment, as that was before. */
export interface Call {
  readonly route: Route;
  readonly coroutine: Coroutine | undefined;
  readonly loader: LoaderData | undefined;
  readonly localCount: number;
  readonly frameCount: number;
  /** A local reference to an exception that C has left pending while it called Java. */
  readonly exception: number;
  readonly outer: Call | undefined;
}

/** One platform thread's `JNIEnv`. A virtual thread uses its carrier's. */
export class Environment {
  readonly session: Shared;
  readonly vm: BridgedVm;
  readonly memory: ProcessMemory;
  readonly thread: JavaThread;
  readonly address: number;
  readonly exception: Handle;
  /** The coroutine of the innermost call in progress, or of the thread that has attached itself. */
  coroutine: Coroutine | undefined;
  /** Runs its calls, once it has made one. */
  fiber: Coroutine | undefined;
  call: Call | undefined;
  /** Where `FindClass` looks, if not in the system class loader. */
  loader: LoaderData | undefined;
  /** The function whose exception C has yet to check for, under `-Xcheck:jni`. */
  unchecked: string | undefined;
  isDetaching = false;
  private readonly locals: number[] = [];
  /** Where each frame of `PushLocalFrame` starts among the locals. */
  private readonly frames: number[] = [];

  constructor(session: Shared, thread: JavaThread) {
    this.session = session;
    this.vm = session.vm;
    this.memory = session.memory;
    this.thread = thread;
    this.address = session.platform.libc('malloc', 8);
    this.memory.setPointer(this.address, CONTROL + Control.nativeInterface);
    this.exception = this.vm.handles.global(0);
  }

  /** Begins a call of C, with a frame for its local references. */
  enter(route: Route, loader: LoaderData | undefined): Coroutine {
    const { coroutine: outerCoroutine, call: outer } = this;
    const coroutine = outerCoroutine ?? (this.fiber ??= this.session.machine.newFiber());
    if (outerCoroutine && coroutine.highestFrame - coroutine.frame > STACK_BYTES - STACK_RESERVE)
      throw langError('StackOverflowError');
    const localCount = this.locals.length;
    const exception = this.local(this.exception.object);
    const frameCount = this.frames.length;
    this.call = { route, coroutine: outerCoroutine, loader: this.loader, localCount, frameCount, exception, outer };
    this.exception.object = 0;
    this.loader = loader;
    return (this.coroutine = coroutine);
  }

  /** Ends the innermost call, and gives the exception that it has left, or null. */
  leave(): ObjectReference {
    const call = this.call as Call;
    const thrown = this.exception.object;
    this.exception.object = this.session.references.get(call.exception);
    this.releaseLocals(call.localCount);
    while (this.frames.length > call.frameCount) this.frames.pop();
    this.coroutine = call.coroutine;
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

  local(object: ObjectReference): number {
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
  resolve(reference: number): ObjectReference {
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
    if (this.fiber) this.session.machine.dismiss(this.fiber);
    this.memory.free(this.address);
  }

  private releaseLocals(count: number): void {
    const { locals } = this;
    while (locals.length > count) this.session.references.delete(locals.pop() as number);
  }
}
