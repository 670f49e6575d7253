import type { ObjectReference } from '@tazza/heap-gc';
import type { JavaClass, Task } from '@tazza/loader';
import { getThreads, longsOf, newArrayFrom, newInts, stackTraceOf } from '@tazza/natives';
import {
  type JavaThread,
  libraryClass,
  LockGraph,
  logicalThread,
  Phase,
  platformThread,
  type Runtime,
  SAFEPOINT,
} from '@tazza/runtime';
import { Contention, threadsWithIds } from './thread-accounts.ts';

const THREAD_INFO = 'java/lang/management/ThreadInfo';
const SNAPSHOT = 'jdk/internal/vm/ThreadSnapshot';
const CONSTRUCTOR =
  '(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V';
const OBJECTS = '[Ljava/lang/Object;';
/** The flag of `ThreadInfo.isInNative`, beside a thread's status. */
const IN_NATIVE = 0x400000;

interface Wanted {
  /** How many frames, or -1 for all. */
  readonly depth: number;
  readonly withMonitors: boolean;
  readonly withSynchronizers: boolean;
}

export function newInstanceWith(
  vm: Runtime,
  type: JavaClass,
  fields: Record<string, number | boolean>,
): ObjectReference {
  const instance = vm.objects.newInstance(type);
  for (const [name, value] of Object.entries(fields)) vm.objects.set(instance, name, value);
  return instance;
}

/** Whether a native method waits for the host. */
function isInNative({ isRunnable, phase, stack }: JavaThread): boolean {
  return !isRunnable && phase === Phase.None && stack.methodOf(stack.top)?.isNative === true;
}

/** Reads a thread without running Java, and returns what makes its `ThreadInfo` later. */
function capture(vm: Runtime, locks: LockGraph, thread: JavaThread, wanted: Wanted): () => Task<ObjectReference> {
  const { objects } = vm;
  const own = platformThread(vm, thread);
  const { carried } = own;
  const depth = wanted.depth < 0 ? Infinity : wanted.depth;
  const frames = depth === 0 ? [] : objects.elements(stackTraceOf(vm, thread)).slice(0, depth);
  const monitors = (wanted.withMonitors ? locks.monitorsOf(thread) : []).filter(
    (monitor) => monitor.depth < frames.length && monitor.object !== own.blocker,
  );
  const { blocked, waited } = vm.state(Contention).timesOf(thread);
  const status = own.status | (carried === 0 && isInNative(thread) ? IN_NATIVE : 0);
  const counts = [thread.blockedCount, blocked, thread.waitedCount, waited];
  const references = vm.handle(
    objects.arrayOf(OBJECTS, [
      thread.object,
      carried || locks.awaitedBy(own),
      carried || locks.ownerOfAwaited(own),
      objects.arrayOf('[Ljava/lang/StackTraceElement;', frames),
      objects.arrayOf(
        OBJECTS,
        monitors.map(({ object }) => object),
      ),
      newInts(
        vm,
        monitors.map((monitor) => monitor.depth),
      ),
      objects.arrayOf(OBJECTS, wanted.withSynchronizers ? locks.synchronizersOf(thread) : []),
    ]),
  );
  return () => {
    const [object, lock, owner, ...arrays] = objects.elements(references.object);
    return vm.construct(vm.classes.boot(THREAD_INFO), CONSTRUCTOR, object, status, lock, owner, ...counts, ...arrays);
  };
}

/** All threads are read at one safepoint, so that they agree on who holds what. Null `ids` stands for all. */
function* describe(vm: Runtime, ids: ObjectReference, wanted: Wanted): Task<ObjectReference> {
  const given = ids === 0 ? undefined : [...longsOf(vm, ids)];
  yield* vm.initialize(vm.classes.boot('java/lang/StackTraceElement'));
  yield SAFEPOINT;
  const locks = new LockGraph(vm);
  const threads = given ? threadsWithIds(vm, given) : vm.threads.listed();
  const captured = threads.map((thread) => thread && capture(vm, locks, thread, wanted));
  return yield* newArrayFrom(vm, THREAD_INFO, captured, function* (create) {
    return create ? yield* create() : 0;
  });
}

function* getThreadInfo(vm: Runtime, ids: ObjectReference, depth: number, into: ObjectReference): Task {
  const result = vm.handle(into);
  const infos = vm.objects.elements(yield* describe(vm, ids, { depth, withMonitors: false, withSynchronizers: false }));
  infos.forEach((info, index) => vm.objects.setElement(result.object, index, info));
}

/** One thread of a dump by `HotSpotDiagnosticMXBean.dumpThreads`. */
function* takeSnapshot(vm: Runtime, object: ObjectReference): Task<ObjectReference> {
  const { objects, classes } = vm;
  const handle = vm.handle(object);
  const lockType = classes.boot(`${SNAPSHOT}$ThreadLock`);
  for (const type of [classes.boot('java/lang/StackTraceElement'), lockType]) yield* vm.initialize(type);
  yield SAFEPOINT;
  const thread = logicalThread(vm, handle.object);
  if (!thread) return 0;
  const locks = new LockGraph(vm);
  // This dump leaves hidden frames out, so they do not count towards a depth.
  const frames = [...thread.frames()];
  const shownAbove = (depth: number): number => frames.slice(0, depth).filter(({ method }) => !method.isHidden).length;
  const held = locks
    .monitorsOf(thread)
    .filter((monitor) => monitor.object !== thread.blocker)
    .map(({ object: obj, depth }) =>
      newInstanceWith(vm, lockType, { obj, depth: depth < 0 ? depth : shownAbove(depth) }),
    );
  return newInstanceWith(vm, classes.boot(SNAPSHOT), {
    name: objects.get(thread.object, 'name'),
    threadStatus: thread.status,
    carrierThread: thread.thread && thread.thread.object !== thread.object ? thread.thread.object : 0,
    stackTrace: stackTraceOf(vm, thread, false),
    locks: objects.arrayOf(`[L${lockType.name};`, held),
    blockerObject: locks.awaitedBy(thread),
    blockerTypeOrdinal: thread.phase === Phase.Parked ? 0 : thread.phase === Phase.Waiting ? 2 : 1,
  });
}

function findDeadlocked(vm: Runtime, withSynchronizers: boolean): ObjectReference {
  const found = new LockGraph(vm).deadlocks(withSynchronizers).flatMap((cycle) => cycle.map(({ object }) => object));
  return found.length === 0 ? 0 : vm.objects.arrayOf('[Ljava/lang/Thread;', found);
}

export const threadBeanMethods = [
  libraryClass(SNAPSHOT, {
    'static create(Ljava/lang/Thread;)Ljdk/internal/vm/ThreadSnapshot;': { callsJava: takeSnapshot },
  }),
  libraryClass('sun/management/VMManagementImpl', {
    'getLiveThreadCount()I': { reads: ({ threads }) => threads.counts.live },
    'getDaemonThreadCount()I': { reads: ({ threads }) => threads.listed().filter(({ isDaemon }) => isDaemon).length },
    'getPeakThreadCount()I': { reads: ({ threads }) => threads.counts.peak },
    'getTotalThreadCount()J': { reads: ({ threads }) => threads.counts.started },
  }),
  libraryClass('sun/management/ThreadImpl', {
    'static getThreads()[Ljava/lang/Thread;': { allocates: getThreads },
    'static getThreadInfo1([JI[Ljava/lang/management/ThreadInfo;)V': { callsJava: getThreadInfo },
    'static dumpThreads0([JZZI)[Ljava/lang/management/ThreadInfo;': {
      callsJava: (vm, ids, withMonitors, withSynchronizers, depth) =>
        describe(vm, ids, { depth, withMonitors: withMonitors !== 0, withSynchronizers: withSynchronizers !== 0 }),
    },
    'static findMonitorDeadlockedThreads0()[Ljava/lang/Thread;': { walksStack: (vm) => findDeadlocked(vm, false) },
    'static findDeadlockedThreads0()[Ljava/lang/Thread;': { walksStack: (vm) => findDeadlocked(vm, true) },
    'static resetPeakThreadCount0()V': { writes: ({ threads }) => void (threads.counts.peak = threads.counts.live) },
  }),
];
