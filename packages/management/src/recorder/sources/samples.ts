// `jdk.ExecutionSample` and `jdk.ObjectAllocationSample`. A sample needs compiled frames unwound, which costs far more than
// recording it. A thread that has the VM to itself is unwound anyway at the end of each turn, so it is sampled there.
import type { JavaClass } from '@tazza/loader';
import type { AllocationSampler, JavaThread, Runtime, SliceObserver } from '@tazza/runtime';
import { TICKS_PER_MILLISECOND } from '../clock.ts';
import type { EventKind, Recorder } from '../recorder.ts';

/** The scheduler's longest turn. */
const TURN = 20 * TICKS_PER_MILLISECOND;
/** A virtual clock stands still within a slice, and then moves by this much for each unit of fuel. */
const TICKS_PER_FUEL = 1;
/** Allocations that need an unwinding of their own are sampled at this fraction of the rate that the throttle allows. */
const COSTLY_RATE = 1 / 4;

/**
 * Takes a sample each time that Java code has run for the interval. The scheduler reads the clock all the time anyway, so
 * it only has to end the slice then, and no timer or second thread is needed.
 */
class ExecutionSampler implements SliceObserver {
  private readonly recorder: Recorder;
  private readonly kind: EventKind;
  /** Ticks of running until the next sample, as of the slice's start. */
  private left = 0;
  private start = 0;
  private overhead = 0;
  private preempted: JavaThread | undefined;

  constructor(recorder: Recorder, kind: EventKind) {
    this.recorder = recorder;
    this.kind = kind;
  }

  sliceStarted(thread: JavaThread): void {
    const { interval } = this.kind;
    this.start = this.recorder.clock.ticks();
    this.overhead = this.ownTime();
    this.left = Math.min(this.left, interval);
    const slack = thread === this.preempted && interval >= TURN ? TURN : 0;
    this.recorder.vm.scheduler.sliceLimit = (this.start + this.left + slack) / TICKS_PER_MILLISECOND;
  }

  sliceEnded(thread: JavaThread): void {
    const { recorder, kind } = this;
    const { vm, clock, constants, stacks, excluded } = recorder;
    const isVirtual = vm.options.eventLoop.advance !== undefined;
    this.preempted = thread.isRunnable ? thread : undefined;
    this.left -= isVirtual
      ? vm.fuel.used * TICKS_PER_FUEL
      : clock.ticks() - this.start - this.ownTime() + this.overhead;
    if (this.left > 0) return;
    this.left = kind.interval + (this.left % kind.interval);
    const object = thread.currentObject;
    if (!thread.isRunnable || object === 0 || excluded.has(constants.threadId(object))) return;
    const stackTrace = stacks.capture({ wasUnwound: true });
    if (stackTrace === 0) return;
    recorder.emit(kind, () => ({ sampledThread: constants.thread(object), stackTrace, state: 'STATE_RUNNABLE' }));
  }

  /** The ticks that have gone to the collector and the compiler. */
  private ownTime(): number {
    const { collector, compiler } = this.recorder.vm;
    const { full, partial } = collector.pauses;
    return (full.time + partial.time + (compiler?.totals.time ?? 0)) * TICKS_PER_MILLISECOND;
  }
}

function allocatedBytes({ heap, collector }: Runtime): number {
  return heap.used + collector.pauses.freedBytes;
}

/**
 * Samples the first object after each interval that does not fit in the allocation buffer, which favours objects by their
 * size. Its weight is all that has been allocated since the last one.
 */
class ObjectSampler implements AllocationSampler, SliceObserver {
  private readonly recorder: Recorder;
  private readonly kind: EventKind;
  private last = -Infinity;
  private counted = 0;
  private preempted: JavaThread | undefined;
  /** The running thread has just been unwound, and the interval is over. */
  private isCheap = false;

  constructor(recorder: Recorder, kind: EventKind) {
    this.recorder = recorder;
    this.kind = kind;
  }

  get isDue(): boolean {
    return this.isCheap || this.hasPassed(this.kind.interval / COSTLY_RATE);
  }

  /** What has been allocated so far counts towards no sample. */
  restart(): this {
    this.counted = allocatedBytes(this.recorder.vm);
    return this;
  }

  sliceStarted(thread: JavaThread): void {
    this.isCheap = thread === this.preempted && this.hasPassed(this.kind.interval);
  }

  sliceEnded(thread: JavaThread): void {
    this.preempted = thread.isRunnable ? thread : undefined;
  }

  sample(type: JavaClass, size: number): void {
    const { vm, clock, constants, stacks } = this.recorder;
    const total = allocatedBytes(vm) + size;
    const weight = Math.max(total - this.counted, size);
    this.counted = total;
    this.last = clock.ticks();
    this.isCheap = false;
    this.recorder.emit(this.kind, () => ({
      objectClass: constants.class(type),
      weight,
      stackTrace: this.kind.hasStack ? stacks.capture({ wasUnwound: true }) : 0,
    }));
  }

  private hasPassed(ticks: number): boolean {
    return this.recorder.clock.ticks() - this.last >= ticks;
  }
}

export function recordSamples(recorder: Recorder): void {
  const { vm } = recorder;
  const { scheduler, collector } = vm;
  const [execution, allocation] = [recorder.kind('ExecutionSample'), recorder.kind('ObjectAllocationSample')];
  const [executions, objects] = [new ExecutionSampler(recorder, execution), new ObjectSampler(recorder, allocation)];
  const observe = (observer: Required<SliceObserver>, isOn: boolean): void => {
    const index = scheduler.observers.indexOf(observer);
    if (!isOn && index >= 0) scheduler.observers.splice(index, 1);
    if (!isOn || index >= 0) return;
    scheduler.observers.push(observer);
    observer.sliceStarted(vm.thread);
  };
  recorder.switches.push(() => {
    observe(executions, execution.isEnabled);
    observe(objects, allocation.isEnabled);
    if (!execution.isEnabled) scheduler.sliceLimit = Infinity;
    collector.sampler = allocation.isEnabled ? (collector.sampler ?? objects.restart()) : undefined;
  });
}
