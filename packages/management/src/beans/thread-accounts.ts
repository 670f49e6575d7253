// What each thread has used: processor time, bytes of the heap, and time spent blocked or waiting.
import type { ObjectReference } from '@tazza/heap-gc';
import { longsOf } from '@tazza/natives';
import { type JavaThread, libraryClass, type Runtime, type SliceObserver, ThreadStatus } from '@tazza/runtime';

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

function resetContention(vm: Runtime, id: bigint): void {
  for (const thread of id === 0n ? vm.threads.listed() : threadsWithIds(vm, [id]))
    if (thread) vm.state(Contention).reset(thread);
}

type Measure = (vm: Runtime, thread: JavaThread) => number;

const allocatedBytes: Measure = (vm, thread) => vm.state(Allocations).bytesOf(thread);

function measureAll(vm: Runtime, measure: Measure, ids: readonly bigint[]): bigint[] {
  return threadsWithIds(vm, ids).map((thread) => BigInt(thread ? measure(vm, thread) : UNKNOWN));
}

function measureInto(vm: Runtime, measure: Measure, ids: ObjectReference, into: ObjectReference): void {
  longsOf(vm, into).set(measureAll(vm, measure, [...longsOf(vm, ids)]));
}

export const threadAccountMethods = [
  libraryClass('sun/management/VMManagementImpl', {
    'isThreadCpuTimeEnabled()Z': { reads: (vm) => vm.state(CpuTiming).isEnabled },
    'isThreadAllocatedMemoryEnabled()Z': { reads: (vm) => vm.state(Allocations).isEnabled },
    'isThreadContentionMonitoringEnabled()Z': { reads: (vm) => vm.state(Contention).isEnabled },
  }),
  libraryClass('sun/management/ThreadImpl', {
    'static getThreadTotalCpuTime0|getThreadUserCpuTime0(J)J': { reads: (vm, id) => measureAll(vm, cpuTime, [id])[0] },
    'static getThreadTotalCpuTime1|getThreadUserCpuTime1([J[J)V': {
      writes: (vm, ids, into) => measureInto(vm, cpuTime, ids, into),
    },
    'static getThreadAllocatedMemory0(J)J': { writes: (vm, id) => measureAll(vm, allocatedBytes, [id])[0] },
    'static getThreadAllocatedMemory1([J[J)V': {
      writes: (vm, ids, into) => measureInto(vm, allocatedBytes, ids, into),
    },
    'static getTotalThreadAllocatedMemory()J': { writes: (vm) => vm.state(Allocations).bytesOf() },
    'static setThreadCpuTimeEnabled0(Z)V': { writes: (vm, isOn) => void (vm.state(CpuTiming).isEnabled = isOn !== 0) },
    'static setThreadAllocatedMemoryEnabled0(Z)V': {
      writes: (vm, isOn) => void (vm.state(Allocations).isEnabled = isOn !== 0),
    },
    'static setThreadContentionMonitoringEnabled0(Z)V': {
      writes: (vm, isOn) => vm.state(Contention).setEnabled(isOn !== 0),
    },
    'static resetContentionTimes0(J)V': { writes: resetContention },
  }),
];
