import { Access, type CodeAttribute } from '@tazza/classfile';
import { type Address, type ObjectReference, offsetBy } from '@tazza/heap-gc';
import { type JavaClass, langError, type Method, MethodRecord, type Task } from '@tazza/loader';
import {
  argumentTypes,
  BLOCKED,
  exitMonitors,
  FrameRecord,
  type JavaThread,
  MethodKind,
  Phase,
  redefineClasses,
  type Runtime,
  stackEffect,
  SUSPEND,
  type Value,
  writeSlot,
} from '@tazza/runtime';
import { check, checkMethod, checkThread, hasMember } from '../checks.ts';
import { InspectionError } from '../errors.ts';
import type { InspectedThread } from '../inspected-thread.ts';
import type { Inspector } from '../inspector.ts';
import type { StackFrame } from '../stack-frame.ts';
import type { JavaValue } from '../values.ts';
import type { EventSource } from './event-source.ts';
import type { Suspension } from './suspension.ts';

export interface Invocation {
  /** `exact` is for a static method too. `new` makes an instance of a constructor's class. */
  readonly kind: 'exact' | 'virtual' | 'new';
  readonly method: Method;
  /** An id, unless the method is static or a constructor. */
  readonly receiver?: number;
  readonly args: readonly JavaValue[];
}

/** `exception` is an id, or 0. */
export interface Outcome {
  readonly value: JavaValue | undefined;
  readonly exception: number;
}

/** Makes threads do what their code does not say. */
export class Interventions {
  private readonly vm: Runtime;
  private readonly inspector: Inspector;
  private readonly suspension: Suspension;
  private readonly source: EventSource;

  constructor(inspector: Inspector, suspension: Suspension, source: EventSource) {
    this.vm = inspector.vm;
    this.inspector = inspector;
    this.suspension = suspension;
    this.source = source;
  }

  /**
   * Has a thread that is not blocked call a method when it next runs. `done` is called like the debugger's listener,
   * with the thread back where it was.
   */
  invoke(view: InspectedThread, call: Invocation, done: (outcome: Outcome) => void): void {
    checkThread(view);
    checkMethod(call?.method);
    check(['exact', 'virtual', 'new'].includes(call.kind), 'call.kind', 'one of exact, virtual, new');
    check(Array.isArray(call.args), 'call.args', 'an array of values');
    check(typeof done === 'function', 'done', 'a function');
    const { vm } = this;
    const { ids } = this.inspector;
    const thread = this.runnable(view);
    this.argumentsOf(call);
    const held = [call.receiver ?? 0, ...call.args.map((value) => (value.type === 'L' ? value.id : 0))].filter(Boolean);
    for (const id of held) ids.pin(id);
    const { resumption } = thread;
    const finish = (outcome: Outcome): void => {
      const result = outcome.exception || (outcome.value?.type === 'L' ? outcome.value.id : 0);
      if (result !== 0) ids.pin(result);
      thread.resumption = resumption;
      this.source.afterSlice(() => {
        done(outcome);
        for (const id of [...held, result]) ids.unpin(id);
      });
    };
    thread.resumption = () => vm.tasks.start(this.call(call), finish);
  }

  /** Pops that frame and those above it. The caller then makes its call again, with the arguments as they are now. */
  popFrames(view: InspectedThread, last: StackFrame): void {
    checkThread(view);
    check(hasMember(last, 'depth'), 'frame', "one of the thread's frames");
    const thread = this.between(view);
    const frames = view.frames();
    const count = frames.findIndex(({ depth }) => depth === last.depth) + 1;
    const caller = frames.at(count);
    if (!caller) throw new InspectionError('no caller', `${last.method} has no caller`);
    const { stack } = thread;
    const isJava = (frame: StackFrame, index: number): boolean =>
      !frame.isNative && frame.depth === topDepth(view) - index * FrameRecord.SIZE;
    if (!frames.slice(0, count + 1).every(isJava))
      throw new InspectionError('opaque frame', 'a native method or the VM made one of the calls');
    const { pops } = stackEffect(
      caller.method.holder.file.pool,
      (caller.method.code as CodeAttribute).bytecode,
      caller.bci,
    );
    const types = last.types();
    if (pops > last.method.argumentSlots || argumentTypes(last.method).some((type, slot) => type !== types[slot]))
      throw new InspectionError('opaque frame', `the arguments of ${last.method} are gone`);
    this.source.dropException(thread);
    for (const frame of frames.slice(0, count)) this.pop(thread, frame);
    stack.sp = offsetBy(stack.sp, pops * 4);
    stack.markReported(stack.top);
  }

  /** When the thread next runs, its top frame returns. No `finally` block runs. */
  forceReturn(view: InspectedThread, value: JavaValue | undefined): void {
    checkThread(view);
    const { ids, values } = this.inspector;
    const thread = this.between(view);
    const { stack } = thread;
    const frame = view.frames().at(0);
    if (!frame) throw new InspectionError('no caller', 'the thread has no frames');
    if (frame.isNative || frame.depth !== topDepth(view))
      throw new InspectionError('opaque frame', `${frame.method} is not running bytecode`);
    const { returnType, holder } = frame.method;
    if (!value !== (returnType === 'V')) throw new InspectionError('wrong type', `${frame.method} cannot return that`);
    // A narrower type is an int on the stack, and a debugger may send it as either.
    const type = value?.type === 'I' && 'ZBCS'.includes(returnType) ? 'I' : returnType;
    const raw = (): Value => (value ? values.unwrap(value, type, holder.loader) : 0);
    raw();
    const id = value?.type === 'L' ? value.id : 0;
    if (id !== 0) ids.pin(id);
    this.source.dropException(thread);
    const leave = (): void => {
      const resume = this.vm.memory.u32[(stack.top + FrameRecord.resume) >>> 2] as Address;
      this.pop(thread, frame);
      stack.sp = writeSlot(this.vm.memory, stack.sp, returnType, raw());
      stack.jump(resume);
      ids.unpin(id);
    };
    thread.resumption = () => {
      const result = value && values.wrap(returnType, raw());
      if (this.source.returnsEarly(frame, result)) thread.resumption = leave;
      else leave();
    };
  }

  /** As `Thread.interrupt` does, but for the interruptible channels that the library closes. */
  interrupt(view: InspectedThread): void {
    checkThread(view);
    const { vm } = this;
    const { ids } = this.inspector;
    const { thread, object } = view.requireAlive();
    if (thread?.object === object) {
      vm.objects.set(object, 'interrupted', true);
      return vm.threads.interrupt(thread);
    }
    // Only the library can wake a virtual thread.
    ids.pin(view.id);
    void this.onOwnThread(function* () {
      yield* vm.callVirtual(vm.method('java/lang/Thread', 'interrupt'), ids.require(view.id));
      ids.unpin(view.id);
    });
  }

  /** Has the thread throw the exception with that id, once it runs again. */
  throwIn(view: InspectedThread, exception: number): void {
    checkThread(view);
    const { vm } = this;
    const { ids, objects } = this.inspector;
    const thread = view.require();
    if (!objects.isA(exception, 'java/lang/Throwable')) throw new InspectionError('wrong type', 'that is no Throwable');
    this.source.dropException(thread);
    if (thread.resumption || (!thread.isRunnable && thread.phase === Phase.None))
      throw new InspectionError('busy thread', `the thread "${view.name}" is in a native method`);
    ids.pin(exception);
    thread.resumption = function* (): Task {
      // A thread in `wait` takes its monitor back first.
      const isInWait = [Phase.Waiting, Phase.Reentering, Phase.Notified as number].includes(thread.phase);
      while (isInWait && vm.monitors.wait(thread.blocker, Infinity) === BLOCKED) yield SUSPEND;
      vm.threads.finishBlocking(thread);
      const thrown = vm.throwables.wrap(ids.require(exception));
      ids.unpin(exception);
      throw thrown;
    };
    vm.scheduler.wake(thread);
  }

  /**
   * Gives classes new class files, all or none. Verifying them may run class loaders, so that takes a thread of its own,
   * which no suspension holds. It resolves to the Java exception that refuses them, if one does.
   */
  redefine(
    definitions: readonly (readonly [JavaClass, Uint8Array])[],
  ): Promise<{ className: string; message?: string } | undefined> {
    const { vm } = this;
    const { ids } = this.inspector;
    const isPair = (pair: unknown): boolean =>
      Array.isArray(pair) && hasMember(pair[0], 'superclass') && pair[1] instanceof Uint8Array;
    check(
      Array.isArray(definitions) && definitions.every(isPair),
      'definitions',
      'an array of [JavaClass, Uint8Array]',
    );
    const mirrors = definitions.map(([{ mirror }]) => ids.idOf(mirror));
    for (const id of mirrors) ids.pin(id);
    return this.onOwnThread(function* () {
      try {
        if (definitions.some(([type]) => !type.hasFile || type.isHidden))
          throw langError('UnsupportedOperationException', 'an array or a hidden class cannot be redefined');
        yield* redefineClasses(vm, definitions);
      } finally {
        for (const id of mirrors) ids.unpin(id);
      }
    });
  }

  /** No suspension holds that thread. It resolves to the Java exception that the work throws, if it throws one. */
  private onOwnThread(work: () => Task): Promise<{ className: string; message?: string } | undefined> {
    const { vm } = this;
    const thread = vm.threads.create();
    this.suspension.neverHold(thread);
    function* run(): Task<{ className: string; message?: string } | undefined> {
      yield* vm.library.attachSystemThread('Debugger');
      try {
        yield* work();
        return undefined;
      } catch (error) {
        return vm.throwables.describe(vm.throwables.wrap(yield* vm.throwables.objectOf(error)));
      } finally {
        yield* vm.threads.exit(0);
      }
    }
    return vm.scheduler.run(thread, run());
  }

  private argumentsOf({ kind, method, receiver = 0, args }: Invocation): Value[] {
    const { values, ids, objects } = this.inspector;
    const { holder, parameters } = method;
    if (args.length !== parameters.length)
      throw new InspectionError('wrong type', `${method} takes ${parameters.length} arguments`);
    const raw = args.map((value, index) => values.unwrap(value, parameters[index], holder.loader));
    const isInitializer = method.name.startsWith('<');
    if (kind === 'new' ? method.name !== '<init>' : isInitializer || method.isSignaturePolymorphic)
      throw new InspectionError('wrong type', `${method} cannot be called in that way`);
    if (kind === 'new' || method.isStatic) return raw;
    if (!objects.classOf(receiver).isSubtypeOf(holder))
      throw new InspectionError('wrong type', `${objects.classOf(receiver)} has no method ${method}`);
    return [ids.require(receiver), ...raw];
  }

  private *call(call: Invocation): Task<Outcome> {
    const { vm } = this;
    const { ids, values } = this.inspector;
    const { kind, method } = call;
    const { holder, descriptor, returnType } = method;
    try {
      const args = this.argumentsOf(call);
      if (kind === 'new') {
        if (!isInstantiable(holder)) throw langError('InstantiationException', holder.externalName);
        return { value: values.wrap('L', yield* vm.construct(holder, descriptor, ...args)), exception: 0 };
      }
      const selected = kind === 'virtual' ? vm.select(args[0] as ObjectReference, method) : method;
      const result = yield* vm.call<Value>(selected, ...args);
      return { value: returnType === 'V' ? undefined : values.wrap(returnType, result), exception: 0 };
    } catch (error) {
      return { value: undefined, exception: ids.idOf(yield* vm.throwables.objectOf(error)) };
    }
  }

  private runnable(view: InspectedThread): JavaThread {
    const thread = view.require();
    if (thread.isRunnable && thread.phase === Phase.None) return thread;
    throw new InspectionError('busy thread', `the thread "${view.name}" is blocked`);
  }

  /** A thread that stands between two instructions, or where it throws. */
  private between(view: InspectedThread): JavaThread {
    const thread = view.require();
    if (thread.isRunnable && thread.phase === Phase.None && (!thread.resumption || this.source.isThrowing(thread)))
      return thread;
    throw new InspectionError('opaque frame', `the thread "${view.name}" is blocked, or in the VM`);
  }

  private pop(thread: JavaThread, frame: StackFrame): void {
    const { vm } = this;
    // Monitors are left by the current thread. Between slices that is whichever ran last.
    vm.thread = thread;
    if (frame.hasBegun && frame.method.word(MethodRecord.kind) & MethodKind.ChecksMonitors)
      exitMonitors(vm, frame.method);
    else for (let left = frame.monitorCount; left > 0; left--) vm.monitors.exit(thread.locks.topObject);
    thread.stack.pop();
  }
}

/** That of the top record on its stack, which may be a stub's. */
function topDepth(view: InspectedThread): number {
  const { stack } = view.require();
  return stack.end - stack.top - view.requireAlive().floor;
}

function isInstantiable(type: JavaClass): boolean {
  return !type.is(Access.Abstract | Access.Interface) && type.name !== 'java/lang/Class';
}
