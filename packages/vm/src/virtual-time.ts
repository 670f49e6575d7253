import type { Host } from '@tazza/natives';
import type { EventLoop } from '@tazza/runtime';

/** 2025-01-01T00:00Z, in milliseconds. */
const START = 1_735_689_600_000;
/** Reading a clock takes time too, so that a loop which only watches one comes to an end. */
const READ_MILLISECONDS = 1e-4;
/** The scheduler sets a timer this long when no thread has a deadline. */
const FOR_EVER = 2 ** 31 - 1;

/** An event loop whose time passes only as the program runs or waits. */
export class VirtualClock implements EventLoop {
  time = 0;
  /** What the wall clock reads at time 0. The monotonic clock is as far from 0 as this is from the default. */
  start = START;
  /** Whether timers fire at once. Otherwise a long wait takes as long as it says. */
  skipsWaits = false;
  /** How many callbacks wait for their turn. */
  deferred = 0;
  /** A private name keeps it out of a saved state. */
  readonly #real: EventLoop;
  /** One that was set after a saved state is no longer here once that is restored, and does not fire. */
  private readonly timers = new Set<() => void>();

  constructor(real: EventLoop) {
    this.#real = real;
  }

  get real(): EventLoop {
    return this.#real;
  }

  now(): number {
    return this.time;
  }

  read(): number {
    return (this.time += READ_MILLISECONDS);
  }

  advance(milliseconds: number): void {
    // A deadline that has passed costs nothing, or the time would depend on where turns end.
    if (milliseconds > 0) this.time += Math.max(milliseconds, READ_MILLISECONDS);
  }

  defer(callback: () => void): void {
    this.deferred++;
    this.real.defer(() => (this.deferred--, callback()));
  }

  setTimer(callback: () => void, milliseconds: number): () => void {
    const fire = (): void => {
      if (!this.timers.delete(fire)) return;
      this.advance(milliseconds);
      callback();
    };
    this.timers.add(fire);
    if (this.skipsWaits && milliseconds < FOR_EVER) {
      this.defer(fire);
      return () => this.timers.delete(fire);
    }
    const cancel = this.real.setTimer(fire, milliseconds);
    return () => (this.timers.delete(fire), cancel());
  }
}

/** The host with virtual clocks, for `-XX:+Deterministic`. Threads then wake in the same order in every run. */
export function withVirtualTime(host: Host): Host {
  const clock = new VirtualClock(host.eventLoop);
  const nanosecondsFrom = (origin: number): bigint =>
    BigInt(origin) * 1_000_000n + BigInt(Math.floor(clock.read() * 1e6));
  const clocks: Partial<Host> = {
    eventLoop: clock,
    monotonicClock: () => nanosecondsFrom(Math.abs(clock.start - START)),
    wallClock: () => nanosecondsFrom(clock.start),
    currentTimeMillis: () => clock.start + Math.floor(clock.read()),
  };
  return Object.assign(Object.create(host) as Host, clocks);
}
