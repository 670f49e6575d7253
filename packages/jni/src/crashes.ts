// A fault in C is reported with the Java stack, like a misuse. Any other goes to whoever handled it before.
import { textAt } from './env/arguments.ts';
import type { Environment } from './env/environment.ts';
import { Context, CONTROL, Control, Frame } from './machine/layout.ts';
import { FAULT_ADDRESS, handleSignal, SA_SIGINFO_NODEFER } from './machine/signals.ts';
import { Misuse } from './misuse.ts';
import type { Session } from './session.ts';

const SIGNALS: Readonly<Record<number, string>> = { 4: 'SIGILL', 7: 'SIGBUS', 8: 'SIGFPE', 11: 'SIGSEGV' };
const DlInfo = { file: 0, base: 8, SIZE: 32 } as const;

function describe({ memory, session }: Environment, frame: number): string {
  const [signal, info, context] = [0, 8, 16].map((offset) => memory.pointer(frame + Frame.integers + offset));
  const pc = memory.pointer(context + Context.rip);
  const place = memory.allocate(DlInfo.SIZE);
  const where =
    (session.platform.libc('dladdr', pc, place) | 0) === 0
      ? `0x${pc.toString(16)}`
      : `${textAt(memory, memory.pointer(place + DlInfo.file))}+0x${(pc - memory.pointer(place + DlInfo.base)).toString(16)}`;
  const address = BigInt.asUintN(64, memory.int64(info + FAULT_ADDRESS));
  return `${SIGNALS[signal | 0]} for the address 0x${address.toString(16)}, at ${where}`;
}

export function reportCrashes(session: Session): void {
  const { machine, memory, platform } = session;
  const report = (env: Environment, { frame }: { frame: number }): never => {
    throw new Misuse(describe(env, frame));
  };
  const entry = session.entries.add({ name: 'native code', kind: 'crash', function: ['V', report] });
  memory.setPointer(CONTROL + Control.crashEntry, entry);
  if (!machine.isFirst) return;
  for (const signal of Object.keys(SIGNALS).map(Number)) {
    const previous = handleSignal(platform, memory, signal, machine.stub('signalHandler'), SA_SIGINFO_NODEFER);
    memory.setPointer(CONTROL + Control.previousHandlers + 8 * signal, previous);
  }
}
