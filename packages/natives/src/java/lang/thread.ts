import { langError, type Task } from '@tazza/loader';
import {
  BLOCKED,
  type Blocked,
  type JavaThread,
  type NativeTable,
  type Runtime,
  SAFEPOINT,
  ThreadRecord,
} from '@tazza/runtime';
import { fillStackTraceElement } from './stack-trace-element.ts';
import { nonNull, nothingToDo } from '../../support/common.ts';
import { rawAddress } from '../../support/raw-memory.ts';

/** Ids below this are the VM's own: the main thread's is 1 or 3. */
const FIRST_THREAD_ID = 4n;

function sleep(unitsPerMillisecond: number, problem: string): (vm: Runtime, time: bigint) => Blocked | undefined {
  return (vm, time) => {
    if (time < 0n) throw langError('IllegalArgumentException', problem);
    return vm.threads.sleep(Number(time) / unitsPerMillisecond);
  };
}

export function getThreads({ objects, threads }: Runtime): number {
  return objects.arrayOf(
    '[Ljava/lang/Thread;',
    threads.listed().map(({ object }) => object),
  );
}

function getNextThreadIdOffset(vm: Runtime): bigint {
  const counter = vm.namedMemory('next thread id', 8);
  if (vm.memory.view.getBigInt64(counter, true) === 0n) vm.memory.view.setBigInt64(counter, FIRST_THREAD_ID, true);
  return rawAddress(counter);
}

/** The innermost `runWith` has the bindings as its first argument. */
function* findScopedValueBindings(vm: Runtime): Task<number> {
  const frame = yield* vm.findFrame(
    ({ name, holder }) =>
      name === 'runWith' && (holder.name === 'java/lang/Thread' || holder.name === 'java/lang/ScopedValue$Carrier'),
  );
  return frame ? vm.memory.u32[(frame.fp >>> 2) + 1] : 0;
}

/** A dump of threads has the hidden frames too, as on HotSpot. */
export function stackTraceOf(vm: Runtime, thread: JavaThread | undefined, showsHidden = true): number {
  if (!thread) return 0;
  showsHidden ||= vm.options.stackTraces === 'all';
  const frames = [...thread.stack.frames()].filter(({ method }) => showsHidden || !method.isHidden);
  const type = vm.classes.boot('java/lang/StackTraceElement');
  const elements = frames.slice(0, vm.options.maxStackTraceDepth || Infinity).map(({ method, bci }) => {
    const element = vm.objects.newInstance(type);
    fillStackTraceElement(vm, element, method, Math.max(bci, 0));
    return element;
  });
  return vm.objects.arrayOf('[Ljava/lang/StackTraceElement;', elements);
}

function* getStackTrace(vm: Runtime, object: number): Task<number> {
  const thread = vm.handle(object);
  yield* vm.initialize(vm.classes.boot('java/lang/StackTraceElement'));
  yield SAFEPOINT;
  return stackTraceOf(vm, vm.threads.of(thread.object), false);
}

function* dumpThreads(vm: Runtime, array: number): Task<number> {
  const threads = vm.handle(nonNull(array));
  yield* vm.initialize(vm.classes.boot('java/lang/StackTraceElement'));
  yield SAFEPOINT;
  const traces = vm.objects.elements(threads.object).map((object) => stackTraceOf(vm, vm.threads.of(object)));
  return vm.objects.arrayOf('[[Ljava/lang/StackTraceElement;', traces);
}

export const threadNatives: NativeTable = {
  'java/lang/Thread': {
    registerNatives: nothingToDo,
    currentThread: (vm) => vm.thread.currentObject,
    currentCarrierThread: (vm) => vm.thread.object,
    setCurrentThread: (vm, _: number, object: number) => void (vm.thread.currentObject = object),
    getNextThreadIdOffset,
    getThreads,
    dumpThreads,
    getStackTrace0: getStackTrace,
    holdsLock: (vm, object: number) => vm.monitors.holds(vm.thread, nonNull(object)),

    yield: (vm) => vm.scheduler.yield(),
    yield0: (vm) => vm.scheduler.yield(),
    sleep: sleep(1, 'timeout value is negative'),
    sleep0: sleep(1e6, 'nanosecond timeout value out of range'),
    sleepNanos0: sleep(1e6, 'nanosecond timeout value out of range'),
    interrupt0(vm, object: number) {
      const thread = vm.threads.of(object);
      if (thread) vm.threads.interrupt(thread);
    },
    clearInterruptEvent: nothingToDo,
    // Green threads have no name or priority in the operating system. HotSpot on Linux ignores priorities too.
    setPriority0: nothingToDo,
    setNativeName: nothingToDo,

    scopedValueCache: (vm) => vm.thread.word(ThreadRecord.scopedValueCache),
    setScopedValueCache: (vm, cache: number) => vm.thread.setWord(ThreadRecord.scopedValueCache, cache),
    findScopedValueBindings,
    ensureMaterializedForStackWalk: nothingToDo,
  },
  // The library then gives each virtual thread a thread of the VM, and those are cheap here.
  'jdk/internal/vm/ContinuationSupport': { isSupported0: () => false },
  // This class has no instances then, but a stack walk on a virtual thread initializes it.
  'java/lang/VirtualThread': {
    registerNatives: nothingToDo,
    takeVirtualThreadListToUnblock(vm): Blocked {
      vm.scheduler.block(Infinity);
      return BLOCKED;
    },
  },
};
