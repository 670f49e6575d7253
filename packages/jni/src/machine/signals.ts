// What the handlers of faults share.
import { type Assembler, rax, rdi, rsi, rsp } from './assembler.ts';

/** A handler may never return, so the signal must not stay blocked. */
export const SA_SIGINFO_NODEFER = 0x4000_0004;
/** Offsets in a `siginfo_t` and a `struct sigaction`. */
export const FAULT_ADDRESS = 16;
export const SignalAction = { handler: 0, flags: 136, SIZE: 152 } as const;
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
