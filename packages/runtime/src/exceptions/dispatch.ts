import { Access, type CodeAttribute } from '@tazza/classfile';
import { type Memory, type ObjectReference, offsetBy, slotAt } from '@tazza/heap-gc';
import {
  type Classes,
  type JavaClass,
  JavaError,
  langError,
  type Method,
  MethodRecord,
  poolSlot,
  type Resolver,
  type Task,
} from '@tazza/loader';
import { handlerCounter, MethodKind, pcAt } from '../frames/prepared-code.ts';
import { Globals, Stub } from '../globals.ts';
import type { Objects } from '../heap/objects.ts';
import type { JavaCalls } from '../java-calls.ts';
import type { Monitors } from '../threads/monitors.ts';
import type { JavaThread } from '../threads/thread.ts';
import type { Threads } from '../threads/threads.ts';
import { Thrown } from './thrown.ts';

export interface DispatchParts extends Pick<JavaCalls, 'handle'> {
  readonly memory: Memory;
  readonly classes: Classes;
  readonly resolver: Resolver;
  readonly objects: Objects;
  readonly thread: JavaThread;
  readonly threads: Threads;
  readonly monitors: Monitors;
  readonly tasks: {
    start(task: Task): void;
    finishCall(exception: ObjectReference): void;
    raise(error: unknown, mark: number): void;
  };
}

/**
 * Takes the pending exception one step (JVMS 2.10): into a handler of the top frame, or out of that frame.
 * Returns false when it has reached compiled code, which carries it on.
 */
export function dispatchException(vm: DispatchParts): boolean {
  const { thread, memory, tasks } = vm;
  const { stack } = thread;
  const { u32 } = memory;
  const exception = memory.referenceAt(Globals.exception);
  const method = stack.methodOf(stack.top);
  if (!method) {
    const stub = stack.pcOf(stack.top);
    if (stub === Stub.nested) return false;
    u32[Globals.exception >>> 2] = 0;
    if (stub === Stub.upcall) tasks.finishCall(exception);
    else tasks.start(vm.threads.exit(exception));
    return true;
  }
  const bci = stack.bciOf(stack.top);
  const hasHandlers = bci >= 0 && (method.word(MethodRecord.kind) & MethodKind.Native) === 0;
  const index = hasHandlers ? findHandler(vm, method, bci, exception) : -1;
  if (index >= 0) {
    const { handler, catchType } = (method.code as CodeAttribute).handlers[index];
    u32[Globals.exception >>> 2] = 0;
    if (catchType !== 0 && !resolvedClass(method.holder, catchType)) {
      enterHandler(vm, method, undefined, 0);
      tasks.start(resolveCatchType(vm, method, catchType, handler, exception));
    } else {
      u32[handlerCounter(method, index) >>> 2]++;
      enterHandler(vm, method, handler, exception);
    }
    return true;
  }
  const isBalanced = bci < 0 || exitMonitors(vm, method);
  stack.pop();
  if (!isBalanced) {
    u32[Globals.exception >>> 2] = 0;
    tasks.raise(langError('IllegalMonitorStateException'), thread.handles.length);
  }
  return true;
}

/** Leaves the monitors of the top frame. Returns false if it held any but that of a synchronized method. */
export function exitMonitors(vm: Pick<DispatchParts, 'thread' | 'monitors'>, method: Method): boolean {
  const { locks } = vm.thread;
  let isBalanced = true;
  if (method.word(MethodRecord.kind) & MethodKind.ChecksMonitors) {
    isBalanced = !vm.monitors.exitToMarker();
    locks.remove(locks.top);
  }
  if (method.is(Access.Synchronized) && locks.topObject !== 0) vm.monitors.exit(locks.topObject);
  return isBalanced;
}

/** The class of a constant-pool entry, if that has been resolved. */
export function resolvedClass(from: JavaClass, index: number): JavaClass | undefined {
  if (index === from.file.thisClass) return from.current;
  const word = from.memory.recordAt(poolSlot(from, index));
  return word === 0 || word % 2 !== 0 ? undefined : from.area.classAt(word);
}

/** The index of the first handler that catches the exception at `bci`, or whose class is not yet resolved; or -1. */
export function findHandler(
  { objects }: Pick<DispatchParts, 'objects'>,
  { code, holder }: Method,
  bci: number,
  exception: ObjectReference,
): number {
  const { handlers } = code as CodeAttribute;
  for (let index = 0; index < handlers.length; index++) {
    const { start, end, catchType } = handlers[index];
    if (bci < start || bci >= end) continue;
    const type = catchType === 0 ? undefined : resolvedClass(holder, catchType);
    if (!type || objects.isInstance(exception, type)) return index;
  }
  return -1;
}

/** Clears the operand stack, and with a `handler` goes there. */
function enterHandler(
  vm: DispatchParts,
  method: Method,
  handler: number | undefined,
  exception: ObjectReference,
): void {
  const { stack } = vm.thread;
  stack.sp = offsetBy(stack.fpOf(stack.top), method.word(MethodRecord.localBytes));
  if (handler === undefined) return;
  vm.memory.setReference(slotAt(stack.sp), exception);
  stack.sp = offsetBy(stack.sp, 4);
  stack.jump(pcAt(method, handler));
}

function* resolveCatchType(
  vm: DispatchParts,
  method: Method,
  index: number,
  handler: number,
  exception: ObjectReference,
): Task {
  const thrown = new Thrown(vm.handle(exception));
  try {
    yield* vm.resolver.resolveClass(method.holder, index);
  } catch (error) {
    if (!(error instanceof JavaError || error instanceof Thrown)) throw error;
    // As on HotSpot, the new error is thrown from the handler. A handler that covers itself would meet it for ever.
    const { stack } = vm.thread;
    const wasThere = stack.bciOf(stack.top) === handler;
    if (wasThere || vm.classes.host.isThrowable(error, 'java/lang/VirtualMachineError')) {
      exitMonitors(vm, method);
      stack.pop();
    } else {
      enterHandler(vm, method, handler, 0);
    }
    throw error;
  }
  vm.memory.setReference(slotAt(Globals.exception), thrown.object);
}
