// Threads as a program sees them. A carrier and the virtual thread on it share a stack, and an unmounted one has none.
import type { Address, Heap, ObjectReference } from '@tazza/heap-gc';
import type { MethodArea } from '@tazza/loader';
import type { Continuations, Stacked } from '../continuations/continuations.ts';
import type { StackedFrame } from '../frames/stack.ts';
import type { Objects } from '../heap/objects.ts';
import type { Library } from '../interfaces.ts';
import type { Monitors } from './monitors.ts';
import { type JavaThread, Phase, ThreadStatus } from './thread.ts';
import type { Threads } from './threads.ts';

/** A platform or virtual thread that is alive. It is true until a thread runs or an object moves. */
export interface LogicalThread extends Stacked {
  /** Its `java.lang.Thread`. */
  readonly object: ObjectReference;
  /** The VM's thread whose stack has its frames. An unmounted virtual thread has none. */
  readonly thread: JavaThread | undefined;
  /** The depth on that stack from which the depths of its frames count. */
  readonly floor: number;
  /** The virtual thread that is mounted on it, or null. */
  readonly carried: ObjectReference;
  /** A `ThreadStatus`, or 0 while the VM is attaching it. */
  readonly status: number;
  readonly phase: number;
  /** The object whose monitor it waits on or for. */
  readonly blocker: ObjectReference;
  frameAt(depth: number): StackedFrame | undefined;
}

/** What it takes to find a {@link LogicalThread}. */
export interface LogicalThreadAccess {
  readonly heap: Heap;
  readonly area: MethodArea;
  readonly objects: Objects;
  readonly threads: Threads;
  readonly monitors: Monitors;
  readonly library: Library;
  readonly continuations: Continuations | undefined;
}

function statusOf({ library, objects }: LogicalThreadAccess, { object }: JavaThread): number {
  const fields = object === 0 ? 0 : library.threadFields(object);
  return fields === 0 ? 0 : objects.get(fields, 'threadStatus');
}

function entryOf({ continuations }: LogicalThreadAccess, thread: JavaThread): Address {
  return continuations && thread.currentObject !== thread.object ? continuations.virtualEntryOf(thread) : 0;
}

/** As on HotSpot, the frame beneath those of a continuation is never shown. */
export function* withoutEntries(
  { continuations }: Pick<LogicalThreadAccess, 'continuations'>,
  frames: Iterable<StackedFrame>,
): Generator<StackedFrame> {
  for (const frame of frames) if (!continuations?.isEntry(frame.method)) yield frame;
}

/** The frames above `entry` and their monitors, or all if that is 0. */
function upperPart(vm: LogicalThreadAccess, thread: JavaThread, entry: Address): LogicalThread {
  const { stack, locks, phase, blocker } = thread;
  const floor = entry === 0 ? 0 : stack.end - entry;
  return {
    object: entry === 0 ? thread.object : thread.currentObject,
    thread,
    floor,
    carried: 0,
    status: statusOf(vm, thread),
    phase,
    blocker,
    frames: () => withoutEntries(vm, stack.frames(stack.end - stack.top, floor)),
    frameAt: (depth) => stack.frameAt(floor + depth, floor),
    lockEntries: () => locks.entries(entry === 0 ? 0 : vm.continuations?.locksBeneath(thread, entry)),
  };
}

/** The virtual thread that is mounted on a thread of the VM, or else its platform thread. */
export function threadRunningOn(vm: LogicalThreadAccess, thread: JavaThread): LogicalThread {
  return upperPart(vm, thread, entryOf(vm, thread));
}

/** As on HotSpot, a carrier is said to wait while a virtual thread is mounted on it. */
export function platformThread(vm: LogicalThreadAccess, thread: JavaThread): LogicalThread {
  const entry = entryOf(vm, thread);
  const whole = upperPart(vm, thread, 0);
  if (entry === 0) return whole;
  const { stack, locks } = thread;
  return {
    ...whole,
    carried: thread.currentObject,
    status: ThreadStatus.Waiting,
    phase: Phase.None,
    blocker: 0,
    frames: () => withoutEntries(vm, stack.frames(stack.end - entry)),
    lockEntries: () => locks.entries(0, vm.continuations?.locksBeneath(thread, entry)),
  };
}

/** Undefined unless that `Thread` is alive. */
export function logicalThread(vm: LogicalThreadAccess, object: ObjectReference): LogicalThread | undefined {
  const { threads, library, continuations, objects } = vm;
  const { virtualThreads } = library;
  if (!continuations || !virtualThreads || !library.isVirtualThread(object)) {
    const thread = threads.of(object);
    return thread && platformThread(vm, thread);
  }
  const carrier = objects.getReference(object, 'carrierThread');
  const thread = carrier === 0 ? undefined : threads.of(carrier);
  const mounted = thread && threadRunningOn(vm, thread);
  if (mounted?.object === object) return mounted;
  const status = virtualThreads.statusOf(object);
  if (status === 0 || status === ThreadStatus.Terminated) return undefined;
  const continuation = virtualThreads.continuationOf(object);
  const waiter = vm.monitors.waiterAt(continuations.waiterOf(continuation));
  const isParked = status === ThreadStatus.Parked || status === ThreadStatus.TimedParked;
  const stack = (): Stacked => continuations.frozenStackOf(continuation);
  return {
    object,
    thread: undefined,
    floor: 0,
    carried: 0,
    status,
    phase: waiter?.phase ?? (isParked ? Phase.Parked : Phase.None),
    blocker: waiter?.blocker ?? 0,
    frames: () => stack().frames(),
    frameAt: (depth) => [...stack().frames()].find((frame) => frame.depth === depth),
    lockEntries: () => stack().lockEntries(),
  };
}

/** The virtual threads that are alive, oldest first. The VM keeps no list of them, so this walks the heap at a safepoint. */
export function findVirtualThreads(vm: LogicalThreadAccess): ObjectReference[] {
  const type = vm.continuations && vm.area.bootLoader.find('java/lang/VirtualThread');
  if (!type?.isInitialized) return [];
  const { heap, objects } = vm;
  const found: { id: number; object: ObjectReference }[] = [];
  heap.forEachObject((object) => {
    if (heap.memory.recordAt(object) === type.address && logicalThread(vm, object))
      found.push({ id: Number(objects.getLong(object, 'tid')), object });
  });
  return found.sort((a, b) => a.id - b.id).map(({ object }) => object);
}
