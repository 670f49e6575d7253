import type { Host } from '@tazza/natives/internal';
import type { EventLoop } from '@tazza/runtime/internal';

/** 2025-01-01T00:00Z, in milliseconds. */
const START = 1_735_689_600_000;
/** Reading a clock takes time too, so that a loop which only watches one comes to an end. */
const READ_MILLISECONDS = 1e-4;

/**
 * The host with clocks that advance only as the program runs or waits, for `-XX:+Deterministic`. Threads then wake in
 * the same order in every run, and read the same times. A long wait still takes as long.
 */
export function withVirtualTime(host: Host): Host {
  let now = 0;
  const nanoseconds = (): bigint => BigInt(Math.floor((now += READ_MILLISECONDS) * 1e6));
  const advance = (milliseconds: number): void => void (now += Math.max(milliseconds, READ_MILLISECONDS));
  const eventLoop: EventLoop = {
    now: () => now,
    advance,
    defer: (callback) => host.eventLoop.defer(callback),
    setTimer: (callback, milliseconds) =>
      host.eventLoop.setTimer(() => (advance(milliseconds), callback()), milliseconds),
  };
  const clocks: Partial<Host> = {
    eventLoop,
    monotonicClock: nanoseconds,
    wallClock: () => BigInt(START) * 1_000_000n + nanoseconds(),
    currentTimeMillis: () => START + Math.floor((now += READ_MILLISECONDS)),
  };
  return Object.assign(Object.create(host) as Host, clocks);
}
