import { Host } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import type { Moment } from './format/chunk.ts';

export const TICKS_PER_MILLISECOND = 1e6;
/** What an event gives for a time that does not apply. */
export const NO_TIME = -(2n ** 63n);

/** A tick is a nanosecond of the scheduler's clock. */
export class Clock {
  private readonly vm: Runtime;
  private lastNanos = 0n;

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  /** Never 0, which to an event means that it has not begun. */
  ticks(): number {
    return Math.round(this.vm.scheduler.now() * TICKS_PER_MILLISECOND) + 1;
  }

  /** Later at each call, since chunks are told apart by their starts. */
  now(): Moment {
    const nanos = this.vm.provided(Host).wallClock();
    this.lastNanos = nanos > this.lastNanos ? nanos : this.lastNanos + 1n;
    return { nanos: this.lastNanos, ticks: this.ticks() };
  }
}
