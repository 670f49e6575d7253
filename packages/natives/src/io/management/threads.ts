import type { JavaClass, Task } from '@tazza/loader';
import { type JavaThread, LockEntry, type NativeTable, Phase, type Runtime, SAFEPOINT } from '@tazza/runtime';
import { getThreads, stackTraceOf } from '../../core/thread.ts';
import { longsOf, newArrayFrom, newInts } from '../arrays.ts';

const THREAD_INFO = 'java/lang/management/ThreadInfo';
const SNAPSHOT = 'jdk/internal/vm/ThreadSnapshot';
const CONSTRUCTOR =
  '(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V';
const OBJECTS = '[Ljava/lang/Object;';
/** A time that is not measured, or a monitor whose frame is not known. */
const UNKNOWN = -1;

class CpuTiming {
  isEnabled = true;
}

function liveThreads(vm: Runtime): JavaThread[] {
  return vm.objects.elements(getThreads(vm)).map((object) => vm.threads.of(object) as JavaThread);
}

/** 0 is the current thread. */
function withId(vm: Runtime, id: bigint): JavaThread | undefined {
  return id === 0n ? vm.thread : liveThreads(vm).find(({ object }) => vm.objects.getLong(object, 'tid') === id);
}

function statusOf({ objects }: Runtime, { object }: JavaThread): number {
  return objects.get(
    objects.classOf(object).fieldNamed('holder') ? objects.get(object, 'holder') : object,
    'threadStatus',
  );
}

/** The monitor that a thread waits on or for, or else what it is parked on. */
function awaited(vm: Runtime, thread: JavaThread): number {
  return thread.phase === Phase.Parked ? vm.objects.get(thread.object, 'parkBlocker') : thread.blocker;
}

/** The `Thread` that holds a lock of `java.util.concurrent`, if `object` is one. */
function exclusiveOwner(vm: Runtime, object: number): number {
  const type = vm.classes.boot('java/util/concurrent/locks/AbstractOwnableSynchronizer');
  return vm.objects.isInstance(object, type) ? vm.objects.get(object, 'exclusiveOwnerThread') : 0;
}

function ownerOf(vm: Runtime, thread: JavaThread): JavaThread | undefined {
  const lock = awaited(vm, thread);
  if (lock === 0) return undefined;
  if (thread.phase !== Phase.Parked)
    return [...vm.threads.all.values()].find((other) => vm.monitors.holds(other, lock));
  const owner = exclusiveOwner(vm, lock);
  return owner === 0 ? undefined : vm.threads.of(owner);
}

function heldMonitors(vm: Runtime, thread: JavaThread): number[] {
  const objects = [];
  for (let entry = thread.locks.top; entry > thread.locks.base; entry -= LockEntry.SIZE)
    objects.push(vm.memory.u32[entry >>> 2]);
  return objects.filter((object) => object !== 0 && vm.monitors.holds(thread, object));
}

function heldSynchronizers(vm: Runtime, thread: JavaThread): number[] {
  const held: number[] = [];
  vm.heap.forEachObject((object) => void (exclusiveOwner(vm, object) === thread.object && held.push(object)));
  return held;
}

/** Everything is read at one safepoint, before any Java runs. */
function* describe(
  vm: Runtime,
  id: bigint,
  depth: number,
  withMonitors: boolean,
  withSynchronizers: boolean,
): Task<number> {
  const { objects, classes } = vm;
  const type = classes.boot(THREAD_INFO);
  yield* vm.initialize(classes.boot('java/lang/StackTraceElement'));
  yield SAFEPOINT;
  const thread = withId(vm, id);
  if (!thread) return 0;
  const synchronizers = withSynchronizers ? heldSynchronizers(vm, thread) : [];
  const monitors = withMonitors ? heldMonitors(vm, thread) : [];
  const frames = depth === 0 ? [] : objects.elements(stackTraceOf(vm, thread)).slice(0, depth < 0 ? Infinity : depth);
  return yield* vm.construct(
    type,
    CONSTRUCTOR,
    thread.object,
    statusOf(vm, thread),
    awaited(vm, thread),
    ownerOf(vm, thread)?.object ?? 0,
    thread.blockedCount,
    UNKNOWN,
    thread.waitedCount,
    UNKNOWN,
    objects.arrayOf('[Ljava/lang/StackTraceElement;', frames),
    objects.arrayOf(OBJECTS, monitors),
    newInts(
      vm,
      monitors.map(() => UNKNOWN),
    ),
    objects.arrayOf(OBJECTS, synchronizers),
  );
}

function dumpThreads(
  vm: Runtime,
  ids: number,
  withMonitors: number,
  withSynchronizers: number,
  depth: number,
): Task<number> {
  const wanted =
    ids === 0 ? liveThreads(vm).map(({ object }) => vm.objects.getLong(object, 'tid')) : [...longsOf(vm, ids)];
  return newArrayFrom(vm, THREAD_INFO, wanted, (id) =>
    describe(vm, id, depth, withMonitors !== 0, withSynchronizers !== 0),
  );
}

function* getThreadInfo(vm: Runtime, ids: number, depth: number, into: number): Task {
  const result = vm.handle(into);
  const infos = vm.objects.elements(yield* dumpThreads(vm, ids, 0, 0, depth));
  infos.forEach((info, index) => vm.objects.setElement(result.object, index, info));
}

/** One thread of a dump by `HotSpotDiagnosticMXBean.dumpThreads`. */
function* takeSnapshot(vm: Runtime, object: number): Task<number> {
  const { objects, classes } = vm;
  const handle = vm.handle(object);
  const lockType = classes.boot(`${SNAPSHOT}$ThreadLock`);
  for (const type of [classes.boot('java/lang/StackTraceElement'), lockType]) yield* vm.initialize(type);
  yield SAFEPOINT;
  const thread = vm.threads.of(handle.object);
  if (!thread) return 0;
  const create = (type: JavaClass, fields: Record<string, number>): number => {
    const instance = objects.newInstance(type);
    for (const [name, value] of Object.entries(fields)) objects.set(instance, name, value);
    return instance;
  };
  const locks = heldMonitors(vm, thread).map((obj) => create(lockType, { obj, depth: UNKNOWN }));
  return create(classes.boot(SNAPSHOT), {
    name: objects.get(thread.object, 'name'),
    threadStatus: statusOf(vm, thread),
    stackTrace: stackTraceOf(vm, thread),
    locks: objects.arrayOf(`[L${lockType.name};`, locks),
    blockerObject: awaited(vm, thread),
    blockerTypeOrdinal: thread.phase === Phase.Parked ? 0 : thread.phase === Phase.Waiting ? 2 : 1,
  });
}

/** The threads that wait, through any number of others, for themselves. */
function findDeadlocked(vm: Runtime, withSynchronizers: boolean): number {
  const isStuck = ({ phase }: JavaThread): boolean =>
    phase !== Phase.Waiting && (withSynchronizers || phase !== Phase.Parked);
  const next = new Map(
    liveThreads(vm)
      .filter(isStuck)
      .map((thread) => [thread, ownerOf(vm, thread)]),
  );
  const found = [...next.keys()].filter((start) => {
    let thread = next.get(start);
    for (let steps = next.size; thread && thread !== start && steps > 0; steps--) thread = next.get(thread);
    return thread === start;
  });
  return found.length === 0
    ? 0
    : vm.objects.arrayOf(
        '[Ljava/lang/Thread;',
        found.map(({ object }) => object),
      );
}

/** The time that a thread has had the VM to itself, in nanoseconds. */
function cpuTime(vm: Runtime, id: bigint): bigint {
  const thread = withId(vm, id);
  if (!thread) return -1n;
  const { sliceStart } = vm.scheduler;
  const current = thread === vm.thread && sliceStart !== undefined ? vm.scheduler.now() - sliceStart : 0;
  return BigInt(Math.floor((thread.runTime + current) * 1e6));
}

function cpuTimes(vm: Runtime, ids: number, into: number): void {
  longsOf(vm, into).set(longsOf(vm, ids).map((id) => cpuTime(vm, id)));
}

export const threadBeanNatives: NativeTable = {
  'sun/management/VMManagementImpl': { isThreadCpuTimeEnabled: (vm) => vm.state(CpuTiming).isEnabled },
  [SNAPSHOT]: { create: takeSnapshot },
  'sun/management/ThreadImpl': {
    getThreads,
    getThreadInfo1: getThreadInfo,
    dumpThreads0: dumpThreads,
    findMonitorDeadlockedThreads0: (vm) => findDeadlocked(vm, false),
    findDeadlockedThreads0: (vm) => findDeadlocked(vm, true),
    resetPeakThreadCount0: ({ threads }) => void (threads.counts.peak = threads.counts.live),
    setThreadCpuTimeEnabled0: (vm, isOn: number) => void (vm.state(CpuTiming).isEnabled = isOn !== 0),
    getThreadTotalCpuTime0: cpuTime,
    getThreadUserCpuTime0: cpuTime,
    getThreadTotalCpuTime1: cpuTimes,
    getThreadUserCpuTime1: cpuTimes,
  },
};
