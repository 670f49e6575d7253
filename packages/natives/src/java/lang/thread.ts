import type { ObjectReference } from '@tazza/heap-gc';
import { langError, type Task } from '@tazza/loader';
import {
  type Blocked,
  JavaThread,
  libraryClass,
  logicalThread,
  NOTHING_TO_DO,
  platformThread,
  type Runtime,
  SAFEPOINT,
  type Stacked,
  type ThreadAccess,
  ThreadRecord,
} from '@tazza/runtime';
import { global, reads, setGlobal, writes } from '@tazza/semantics';
import { load, seq, store, when } from '@tazza/wasm';
import { nonNull } from '../../support/common.ts';
import { DOES_NOTHING } from '../../support/intrinsics.ts';
import { rawAddress } from '../../support/raw-memory.ts';
import { fillStackTraceElement } from './stack-trace-element.ts';
import { resume, stop, suspend } from './thread-control.ts';

/** Ids below this are the VM's own: the main thread's is 1 or 3. */
const FIRST_THREAD_ID = 4n;

function sleep(unitsPerMillisecond: number, problem: string): (vm: ThreadAccess, time: bigint) => Blocked | undefined {
  return (vm, time) => {
    if (time < 0n) throw langError('IllegalArgumentException', problem);
    return vm.threads.sleep(Number(time) / unitsPerMillisecond);
  };
}

/** A `Thread[]` of the platform threads that are alive. */
export function getThreads({ objects, threads }: Pick<Runtime, 'objects' | 'threads'>): ObjectReference {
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
function* findScopedValueBindings(vm: Runtime): Task<ObjectReference> {
  const frame = yield* vm.findFrame(
    ({ name, holder }) =>
      name === 'runWith' && (holder.name === 'java/lang/Thread' || holder.name === 'java/lang/ScopedValue$Carrier'),
  );
  return frame ? vm.memory.referenceAt(frame.fp, 4) : 0;
}

/** A `StackTraceElement[]`, or null for no thread. A dump of threads has the hidden frames too, as on HotSpot. */
export function stackTraceOf(
  vm: Runtime,
  thread: JavaThread | Stacked | undefined,
  showsHidden = true,
): ObjectReference {
  if (!thread) return 0;
  showsHidden ||= vm.options.stackTraces === 'all';
  const stack = thread instanceof JavaThread ? platformThread(vm, thread) : thread;
  const frames = [...stack.frames()].filter(({ method }) => showsHidden || !method.isHidden);
  const type = vm.classes.boot('java/lang/StackTraceElement');
  const elements = frames.slice(0, vm.options.maxStackTraceDepth || Infinity).map(({ method, bci }) => {
    const element = vm.objects.newInstance(type);
    fillStackTraceElement(vm, element, method, Math.max(bci, 0));
    return element;
  });
  return vm.objects.arrayOf('[Ljava/lang/StackTraceElement;', elements);
}

function* getStackTrace(vm: Runtime, object: ObjectReference): Task<ObjectReference> {
  const thread = vm.handle(object);
  yield* vm.initialize(vm.classes.boot('java/lang/StackTraceElement'));
  yield SAFEPOINT;
  return stackTraceOf(vm, logicalThread(vm, thread.object), false);
}

function* dumpThreads(vm: Runtime, array: ObjectReference): Task<ObjectReference> {
  const threads = vm.handle(nonNull(array));
  yield* vm.initialize(vm.classes.boot('java/lang/StackTraceElement'));
  yield SAFEPOINT;
  const traces = vm.objects.elements(threads.object).map((object) => stackTraceOf(vm, vm.threads.of(object)));
  return vm.objects.arrayOf('[[Ljava/lang/StackTraceElement;', traces);
}

function setCurrentThread({ thread, supervisor }: Runtime, carrier: ObjectReference, object: ObjectReference): void {
  thread.currentObject = object;
  if (object === carrier) supervisor?.mountChanged?.(thread);
}

function interrupt({ threads }: ThreadAccess, object: ObjectReference): void {
  const thread = threads.of(object);
  if (thread) threads.interrupt(thread);
}

export const threadMethods = libraryClass('java/lang/Thread', {
  'static registerNatives()V': NOTHING_TO_DO,
  'static currentThread()Ljava/lang/Thread;': {
    intrinsic: reads(() => global('threadObject')),
    reads: (vm) => vm.thread.currentObject,
  },
  'static currentCarrierThread()Ljava/lang/Thread;': {
    intrinsic: reads(() => load(global('thread'), ThreadRecord.object)),
    reads: (vm) => vm.thread.object,
  },
  'setCurrentThread(Ljava/lang/Thread;)V': {
    intrinsic: writes(({ fail }, _, object) => seq(when(global('hasProbes'), fail), setGlobal('threadObject', object))),
    throws: setCurrentThread,
  },
  'static getNextThreadIdOffset()J': { throws: getNextThreadIdOffset },
  'static getThreads()[Ljava/lang/Thread;': { allocates: getThreads },
  'static dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;': { callsJava: dumpThreads },
  'getStackTrace0()Ljava/lang/Object;': { callsJava: getStackTrace },
  'static holdsLock(Ljava/lang/Object;)Z': { throws: (vm, object) => vm.monitors.holds(vm.thread, nonNull(object)) },

  'static yield|yield0()V': { blocks: (vm) => vm.scheduler.yield() },
  'static onSpinWait()V': {
    reason: 'what a green thread spins for can happen only once it gives way',
    intrinsic: writes((context) => context.call('spin')),
  },
  'static sleep(J)V': { blocks: sleep(1, 'timeout value is negative') },
  'static sleep0|sleepNanos0(J)V': { blocks: sleep(1e6, 'nanosecond timeout value out of range') },
  'interrupt0()V': { throws: interrupt },
  'static clearInterruptEvent()V': NOTHING_TO_DO,
  'stop0(Ljava/lang/Object;)V': { throws: stop },
  'suspend0()V': { blocks: suspend },
  'resume0()V': { throws: resume },
  // Green threads have no name or priority in the operating system. HotSpot on Linux ignores priorities too.
  'setPriority0(I)V': NOTHING_TO_DO,
  'setNativeName(Ljava/lang/String;)V': NOTHING_TO_DO,

  'static scopedValueCache()[Ljava/lang/Object;': {
    intrinsic: reads(() => load(global('thread'), ThreadRecord.scopedValueCache)),
    reads: (vm) => vm.memory.referenceAt(vm.thread.address, ThreadRecord.scopedValueCache),
  },
  'static setScopedValueCache([Ljava/lang/Object;)V': {
    intrinsic: writes((_, cache) => store(global('thread'), ThreadRecord.scopedValueCache, cache)),
    writes: (vm, cache) => vm.thread.setWord(ThreadRecord.scopedValueCache, cache),
  },
  'static findScopedValueBindings()Ljava/lang/Object;': { callsJava: findScopedValueBindings },
  'static ensureMaterializedForStackWalk(Ljava/lang/Object;)V': { intrinsic: DOES_NOTHING, ...NOTHING_TO_DO },
});

const UNLESS_DEBUGGED = writes(({ fail }) => when(global('hasProbes'), fail));

/** The library tells a debugger of a virtual thread's life through these. */
export const virtualThreadMethods = libraryClass('java/lang/VirtualThread', {
  'static registerNatives()V': NOTHING_TO_DO,
  'notifyJvmtiStart()V': { intrinsic: UNLESS_DEBUGGED, throws: (vm) => vm.supervisor?.threadStarted(vm.thread) },
  'notifyJvmtiEnd()V': { intrinsic: UNLESS_DEBUGGED, throws: (vm) => vm.supervisor?.threadEnded(vm.thread) },
  'notifyJvmtiMount|notifyJvmtiUnmount|notifyJvmtiHideFrames(Z)V': { intrinsic: DOES_NOTHING, ...NOTHING_TO_DO },
  'static notifyJvmtiDisableSuspend(Z)V': { intrinsic: DOES_NOTHING, ...NOTHING_TO_DO },
  // Flight Recorder has seen the carrier block.
  'static postPinnedEvent(Ljava/lang/String;)V': NOTHING_TO_DO,
});
