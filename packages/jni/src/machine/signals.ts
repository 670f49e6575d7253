// What the handlers of signals share.
import type { Platform } from '../platform.ts';
import { type Assembler, rax, rdi, rsi, rsp } from './assembler.ts';
import type { ProcessMemory } from './process-memory.ts';

/** A handler may never return, so the signal must not stay blocked. */
export const SA_SIGINFO_NODEFER = 0x4000_0004;
export const SA_SIGINFO_RESTART = 0x1000_0004;
/** A real-time signal. HotSpot takes the next one, so libraries tend to leave these alone. */
export const TICK_SIGNAL = 61;
/** Offsets in a `siginfo_t` and a `struct sigaction`. */
export const FAULT_ADDRESS = 16;
export const SignalAction = { handler: 0, mask: 8, flags: 136, SIZE: 152 } as const;
const [SIG_DFL, SIG_IGN] = [0, 1];

/** Gives the signal to the handler in `rax`. If that is none, the process ends as it would have. */
export function writePassingOn(a: Assembler, libc: (name: string) => void): void {
  a.compare(rax, SIG_IGN + 1)
    .jumpIf('below', 'byDefault')
    .jumpTo(rax);
  a.label('byDefault').push(rdi).set32(rsi, SIG_DFL);
  libc('signal');
  a.load(rdi, [rsp, 0]);
  libc('raise');
  a.pop(rdi).ret();
}

/** Installs a handler, and gives the one before. */
export function handleSignal(
  platform: Platform,
  memory: ProcessMemory,
  signal: number,
  handler: number,
  flags: number,
): number {
  const action = memory.allocate(2 * SignalAction.SIZE);
  memory.buffer(action, SignalAction.SIZE).fill(0);
  memory.setPointer(action + SignalAction.handler, handler);
  memory.setInt32(action + SignalAction.flags, flags);
  // A tick must not move a fiber out of a handler: the VM's thread would go on with the handler's protection keys.
  memory.setInt64(action + SignalAction.mask, 1n << BigInt(TICK_SIGNAL - 1));
  platform.libc('sigaction', signal, action, action + SignalAction.SIZE);
  const previous = memory.pointer(action + SignalAction.SIZE + SignalAction.handler);
  memory.deallocate(action);
  return previous;
}
