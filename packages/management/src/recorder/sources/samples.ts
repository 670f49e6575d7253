// `jdk.ExecutionSample` and `jdk.ObjectAllocationSample`
import type { JavaClass } from '@tazza/loader';
import type { AllocationSampler, JavaThread, Runtime, SliceObserver } from '@tazza/runtime';
import { TICKS_PER_MILLISECOND } from '../clock.ts';
import type { EventKind, Recorder } from '../recorder.ts';

/** A virtual clock stands still within a slice, and then moves by this much for each unit of fuel. */
const TICKS_PER_FUEL = 1;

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

  constructor(recorder: Recorder, kind: EventKind) {
    this.recorder = recorder;
    this.kind = kind;
  }

  sliceStarted(): void {
    this.start = this.recorder.clock.ticks();
    this.overhead = this.ownTime();
    this.left = Math.min(this.left, this.kind.interval);
    this.recorder.vm.scheduler.sliceLimit = (this.start + this.left) / TICKS_PER_MILLISECOND;
  }

  sliceEnded(thread: JavaThread): void {
    const { recorder, kind } = this;
    const { vm, clock, constants, stacks, excluded } = recorder;
    const isVirtual = vm.options.eventLoop.advance !== undefined;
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
class ObjectSampler implements AllocationSampler {
  private readonly recorder: Recorder;
  private readonly kind: EventKind;
  private last = -Infinity;
  private counted: number;

  constructor(recorder: Recorder, kind: EventKind) {
    this.recorder = recorder;
    this.kind = kind;
    this.counted = allocatedBytes(recorder.vm);
  }

  get isDue(): boolean {
    return this.recorder.clock.ticks() - this.last >= this.kind.interval;
  }

  sample(type: JavaClass, size: number): void {
    const { vm, clock, constants, stacks } = this.recorder;
    const total = allocatedBytes(vm) + size;
    const weight = Math.max(total - this.counted, size);
    this.counted = total;
    this.last = clock.ticks();
    this.recorder.emit(this.kind, () => ({
      objectClass: constants.class(type),
      weight,
      stackTrace: this.kind.hasStack ? stacks.capture({ wasUnwound: true }) : 0,
    }));
  }
}

export function recordSamples(recorder: Recorder): void {
  const { scheduler, collector } = recorder.vm;
  const [execution, allocation] = [recorder.kind('ExecutionSample'), recorder.kind('ObjectAllocationSample')];
  const sampler = new ExecutionSampler(recorder, execution);
  recorder.switches.push(() => {
    const index = scheduler.observers.indexOf(sampler);
    if (execution.isEnabled && index < 0) {
      scheduler.observers.push(sampler);
      sampler.sliceStarted();
    } else if (!execution.isEnabled && index >= 0) {
      scheduler.observers.splice(index, 1);
      scheduler.sliceLimit = Infinity;
    }
    collector.sampler = allocation.isEnabled
      ? (collector.sampler ?? new ObjectSampler(recorder, allocation))
      : undefined;
  });
}
