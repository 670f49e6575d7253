// What each thread has used: processor time, bytes of the heap, and time spent blocked or waiting.
import { type JavaThread, type NativeTable, type Runtime, type SliceObserver, ThreadStatus } from '@tazza/runtime';
import { longsOf } from '@tazza/natives';

const UNKNOWN = -1;

class CpuTiming {
  isEnabled = true;
}

/** It starts with the management classes, so that a program that never asks pays nothing. The specification allows that. */
export class Allocations implements SliceObserver {
  isEnabled = true;
  private readonly vm: Runtime;
  private readonly byThread = new WeakMap<JavaThread, number>();
  private sum: number;
  /** The heap's count when the running thread was last charged. */
  private mark: number;

  constructor(vm: Runtime) {
    this.vm = vm;
    // All that went before is charged to the oldest thread, which ran the start of the program.
    this.sum = this.mark = this.heapCount();
    this.byThread.set(vm.threads.listed()[0], this.sum);
    vm.scheduler.observers.push(this);
  }

  sliceStarted(): void {
    this.mark = this.heapCount();
  }

  sliceEnded(thread: JavaThread): void {
    const count = this.heapCount();
    const bytes = Math.max(count - this.mark, 0);
    this.mark = count;
    this.sum += bytes;
    if (bytes > 0) this.byThread.set(thread, (this.byThread.get(thread) ?? 0) + bytes);
  }

  /** Of all threads, if none is given. */
  bytesOf(thread?: JavaThread): number {
    this.sliceEnded(this.vm.thread);
    return thread ? (this.byThread.get(thread) ?? 0) : this.sum;
  }

  private heapCount(): number {
    return this.vm.heap.used + this.vm.collector.pauses.freedBytes;
  }
}

interface Waits {
  blocked: number;
  waited: number;
  /** What it has been doing, and since when. */
  kind: 'blocked' | 'waited' | undefined;
  since: number;
}

export class Contention {
  private readonly vm: Runtime;
  private byThread: WeakMap<JavaThread, Waits> | undefined;

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  get isEnabled(): boolean {
    return this.byThread !== undefined;
  }

  setEnabled(isOn: boolean): void {
    this.byThread = isOn ? (this.byThread ?? new WeakMap()) : undefined;
    this.vm.threads.onStatus = isOn ? (thread, status) => this.change(thread, status) : undefined;
  }

  reset(thread: JavaThread): void {
    if (this.isEnabled) Object.assign(this.settle(thread), { blocked: 0, waited: 0 });
  }

  /** In milliseconds. */
  timesOf(thread: JavaThread): { blocked: number; waited: number } {
    const { blocked, waited } = this.isEnabled ? this.settle(thread) : { blocked: UNKNOWN, waited: UNKNOWN };
    return { blocked: Math.floor(blocked), waited: Math.floor(waited) };
  }

  private change(thread: JavaThread, status: number): void {
    this.settle(thread).kind =
      status === ThreadStatus.Blocked ? 'blocked' : status > ThreadStatus.Runnable ? 'waited' : undefined;
  }

  private settle(thread: JavaThread): Waits {
    const now = this.vm.scheduler.now();
    const waits = this.byThread?.get(thread) ?? { blocked: 0, waited: 0, kind: undefined, since: now };
    if (waits.kind) waits[waits.kind] += now - waits.since;
    waits.since = now;
    this.byThread?.set(thread, waits);
    return waits;
  }
}

/** The platform threads with those ids, where 0 is the current one. */
export function threadsWithIds(vm: Runtime, ids: readonly bigint[]): (JavaThread | undefined)[] {
  const others = ids.some((id) => id !== 0n) ? vm.threads.listed() : [];
  const byId = new Map(others.map((thread) => [vm.objects.getLong(thread.object, 'tid'), thread]));
  return ids.map((id) => (id === 0n ? vm.thread : byId.get(id)));
}

/** The time that a thread has had the VM to itself, in nanoseconds. */
function cpuTime(vm: Runtime, thread: JavaThread): number {
  const { sliceStart } = vm.scheduler;
  const current = thread === vm.thread && sliceStart !== undefined ? vm.scheduler.now() - sliceStart : 0;
  return Math.floor((thread.runTime + current) * 1e6);
}

/** The natives `name0`, for one thread, and `name1`, for many. */
function measures(name: string, measure: (vm: Runtime, thread: JavaThread) => number): NativeTable[string] {
  const ofAll = (vm: Runtime, ids: readonly bigint[]): bigint[] =>
    threadsWithIds(vm, ids).map((thread) => BigInt(thread ? measure(vm, thread) : UNKNOWN));
  return {
    [`${name}0`]: (vm: Runtime, id: bigint) => ofAll(vm, [id])[0],
    [`${name}1`]: (vm: Runtime, ids: number, into: number) => longsOf(vm, into).set(ofAll(vm, [...longsOf(vm, ids)])),
  };
}

function resetContention(vm: Runtime, id: bigint): void {
  for (const thread of id === 0n ? vm.threads.listed() : threadsWithIds(vm, [id]))
    if (thread) vm.state(Contention).reset(thread);
}

export const threadAccountNatives: NativeTable = {
  'sun/management/VMManagementImpl': {
    isThreadCpuTimeEnabled: (vm) => vm.state(CpuTiming).isEnabled,
    isThreadAllocatedMemoryEnabled: (vm) => vm.state(Allocations).isEnabled,
    isThreadContentionMonitoringEnabled: (vm) => vm.state(Contention).isEnabled,
  },
  'sun/management/ThreadImpl': {
    ...measures('getThreadTotalCpuTime', cpuTime),
    ...measures('getThreadUserCpuTime', cpuTime),
    ...measures('getThreadAllocatedMemory', (vm, thread) => vm.state(Allocations).bytesOf(thread)),
    getTotalThreadAllocatedMemory: (vm) => vm.state(Allocations).bytesOf(),
    setThreadCpuTimeEnabled0: (vm, isOn: number) => void (vm.state(CpuTiming).isEnabled = isOn !== 0),
    setThreadAllocatedMemoryEnabled0: (vm, isOn: number) => void (vm.state(Allocations).isEnabled = isOn !== 0),
    setThreadContentionMonitoringEnabled0: (vm, isOn: number) => vm.state(Contention).setEnabled(isOn !== 0),
    resetContentionTimes0: resetContention,
  },
};
