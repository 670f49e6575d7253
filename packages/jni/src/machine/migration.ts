// A fiber may borrow the VM's thread only while it computes, and not for long. Linux tells of both by a signal, whose
// handler moves the fiber to its own thread.
import type { Platform } from '../platform.ts';
import { CONTROL, Control, REGION_BYTES, SIG_BLOCK, SIG_SETMASK, Syscall } from './layout.ts';
import type { ProcessMemory } from './process-memory.ts';
import { handleSignal, SA_SIGINFO_RESTART, TICK_SIGNAL } from './signals.ts';

const SIGSYS = 31;
const TICK_NANOSECONDS = 5_000_000;
/** Those that a thread brings on itself, from `SIGILL` to `SIGXFSZ`, the profiler's, and ours. */
const OWN_SIGNALS = [4, 5, 6, 7, 8, 11, 13, 21, 22, 25, 27, SIGSYS, TICK_SIGNAL];
const SIGNAL_SET_BYTES = 128;
const PR_SET_SYSCALL_USER_DISPATCH = 59;
const CLOCK_THREAD_CPUTIME_ID = 3;
const SIGEV_THREAD_ID = 4;
const SignalEvent = { signal: 8, notify: 12, thread: 16 } as const;

/** Gives the function that undoes it, or undefined if the kernel has no Syscall User Dispatch, as before 5.11. */
export function startMigrating(platform: Platform, memory: ProcessMemory, handler: number): (() => void) | undefined {
  const succeeds = (name: string, ...args: number[]): boolean => (platform.libc(name, ...args) | 0) === 0;
  const dispatch = (...args: number[]): boolean => succeeds('prctl', PR_SET_SYSCALL_USER_DISPATCH, ...args);
  const scratch = memory.allocate(SIGNAL_SET_BYTES + 8);
  const clear = (): unknown => memory.buffer(scratch, SIGNAL_SET_BYTES).fill(0);
  const setMask = (mask: bigint): void => {
    clear();
    memory.setInt64(scratch, mask);
    platform.libc('pthread_sigmask', SIG_SETMASK, scratch, 0);
  };

  // The timer counts the thread's own work, so it neither wakes an idle process nor interrupts a wait.
  clear();
  memory.setInt32(scratch + SignalEvent.signal, TICK_SIGNAL);
  memory.setInt32(scratch + SignalEvent.notify, SIGEV_THREAD_ID);
  memory.setInt32(scratch + SignalEvent.thread, platform.libc('syscall', Syscall.gettid));
  const hasTimer = succeeds(
    'syscall',
    Syscall.timerCreate,
    CLOCK_THREAD_CPUTIME_ID,
    scratch,
    scratch + SIGNAL_SET_BYTES,
  );
  const timer = memory.int32(scratch + SIGNAL_SET_BYTES);
  const stop = (): void => {
    if (hasTimer) platform.libc('syscall', Syscall.timerDelete, timer);
    dispatch(0, 0, 0, 0);
    setMask(memory.int64(CONTROL + Control.threadMask));
    memory.deallocate(scratch);
  };
  if (!hasTimer || !dispatch(1, CONTROL, REGION_BYTES, CONTROL + Control.isBorrowed)) return void stop();

  for (const signal of [SIGSYS, TICK_SIGNAL]) handleSignal(platform, memory, signal, handler, SA_SIGINFO_RESTART);
  // Node's handlers make system calls with SIGSYS blocked, which over a fiber is fatal. Its other threads run them.
  const mask = OWN_SIGNALS.reduce((bits, signal) => bits & ~(1n << BigInt(signal - 1)), -1n);
  setMask(mask);
  platform.libc('pthread_sigmask', SIG_BLOCK, 0, CONTROL + Control.vmMask);
  clear();
  for (const offset of [8, 24]) memory.setInt32(scratch + offset, TICK_NANOSECONDS);
  platform.libc('syscall', Syscall.timerSetTime, timer, 0, scratch, 0);
  return stop;
}
