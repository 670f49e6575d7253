// What the machine code and JavaScript agree on. Offsets are in bytes.
import { ADDRESS_BASE } from '@tazza/runtime';

export const PAGE = 4096;

/** The bridge's own pages. They are never unmapped, and serve each VM in turn, since C keeps pointers into them. */
export const REGION_BYTES = 16 * 2 ** 20;
export const CONTROL = Number(ADDRESS_BASE) - REGION_BYTES;
export const CODE = CONTROL + PAGE;
export const ENTRIES = CODE + PAGE;
/** Each entry is a function that C can call, and that tells the VM its number. */
export const ENTRY_BYTES = 16;
export const ENTRY_COUNT = (REGION_BYTES - 2 * PAGE) / ENTRY_BYTES;

export const Control = {
  /** The fiber that the VM's thread runs next, or is running. */
  current: 0,
  /** The key under which a thread finds its coroutine. */
  key: 8,
  /** The pipe to which a coroutine writes its address when the VM is not watching it. */
  bell: 12,
  javaVm: 16,
  /** The entry that reports a fault. */
  crashEntry: 24,
  /** 1 while the VM's thread runs a fiber. Linux reads it, and then refuses the system calls of other code than ours. */
  isBorrowed: 32,
  /** The signals that the VM's thread blocks, and those that it did before, as a coroutine's thread does. */
  vmMask: 40,
  threadMask: 48,
  invokeInterface: 64,
  /** The handler that each signal had, by its number. */
  previousHandlers: 128,
  nativeInterface: 256,
} as const;

/** What the VM's own thread has under the key. */
export const VM_THREAD = 1;

export const CoroutineRecord = {
  state: 0,
  isFiber: 4,
  /** The number of the entry that C has called, or an {@link Event}. */
  event: 8,
  errno: 12,
  /** Of the side of a fiber that is not running. */
  stackPointer: 16,
  frame: 24,
  errnoAddress: 32,
  /** The function to call, or 0 to return from the entry. */
  target: 40,
  /** An even number of words, and where they end. */
  stackWords: 48,
  stackEnd: 56,
  integers: 64,
  floats: 112,
  /** `rax`, `rdx`, `xmm0` and `xmm1`, in both directions. */
  results: 176,
  isExiting: 208,
  /** The processor that each side was last on. */
  vmProcessor: 212,
  cProcessor: 216,
  /** Of a fiber's own thread: its `pthread_t`, which is also the base of its thread-local storage. */
  thread: 224,
  SIZE: 240,
} as const;

export const Event = { Returned: -1, Exiting: -2, Migrated: -3 } as const;

/** What `resumeFiber` gives: the fiber has stopped, or has moved to its thread, and has stopped there or still runs. */
export const FiberOutcome = { Stopped: 0, StillRuns: 2, StoppedOnThread: 3 } as const;

/** Whose turn it is, on a coroutine's thread. In the first three C runs, and the VM spins, sleeps or has gone on. */
export const CoroutineState = { Watched: 0, Awaited: 1, Unwatched: 2, Spinning: 3, Asleep: 4 } as const;

/** What an entry leaves on C's stack. It starts as the register save area of a `va_list` (System V ABI, 3.5.7). */
export const Frame = { integers: 0, floats: 48, entry: 176, errno: 184, SIZE: 192, stackArguments: 224 } as const;

/** In a `ucontext_t`. */
export const Context = { alternateStack: 16, rsp: 160, rip: 168, mask: 296 } as const;

export const Syscall = {
  write: 1,
  sigprocmask: 14,
  sigreturn: 15,
  sigaltstack: 131,
  gettid: 186,
  futex: 202,
  timerCreate: 222,
  timerSetTime: 223,
  timerDelete: 226,
} as const;
export const Futex = { wait: 128, wake: 129 } as const;
export const [SIG_BLOCK, SIG_SETMASK] = [0, 2];

export const INTEGER_REGISTERS = 6;
export const FLOAT_REGISTERS = 8;
