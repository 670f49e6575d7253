import type { EventLoop } from '../interfaces.ts';

/** The scheduler always sets a timer. One this long means that no thread has a deadline, and must not keep Node alive. */
const NEVER = 2 ** 31 - 1;

function after(milliseconds: number, callback: () => void): () => void {
  const timer = setTimeout(callback, milliseconds);
  return () => clearTimeout(timer);
}

/** The host's own time. */
export function realClock(): EventLoop {
  return {
    now: () => performance.now(),
    defer: (callback) => void after(0, callback),
    setTimer: (callback, milliseconds) => (milliseconds >= NEVER ? () => {} : after(milliseconds, callback)),
  };
}

/** Time starts at 0 and passes only as the VM works or waits, so a sleep takes none and every run is the same. */
export function virtualClock(): EventLoop {
  const clock = {
    time: 0,
    now: () => clock.time,
    advance: (milliseconds: number) => void (clock.time += milliseconds),
    defer: (callback: () => void) => void after(0, callback),
    setTimer(callback: () => void, milliseconds: number) {
      return milliseconds >= NEVER ? () => {} : after(0, () => (clock.advance(milliseconds), callback()));
    },
  };
  return clock;
}
