// A fault in C is reported with the Java stack, like a misuse. Any other goes to whoever handled it before.
//
// The thread that has faulted keeps its locks for ever, and in a library's constructor one is that of the system's
// loader. So nothing after a fault may look a symbol up, nor run the destructors of libraries.
import type { Environment } from './env/environment.ts';
import { Context, CONTROL, Control, Frame } from './machine/layout.ts';
import { FAULT_ADDRESS, handleSignal, SA_SIGINFO_NODEFER } from './machine/signals.ts';
import { Misuse } from './misuse.ts';
import type { Platform } from './platform.ts';
import type { Session } from './session.ts';

const SIGNALS: Readonly<Record<number, string>> = { 4: 'SIGILL', 7: 'SIGBUS', 8: 'SIGFPE', 11: 'SIGSEGV' };
/** A line of `/proc/self/maps` that has a file. */
const MAPPING = /^(\w+)-(\w+) \S+ \w+ \S+ \d+ +(\/.*)$/gm;

/** The file that holds the instruction, and how far that is from where the file starts in memory. */
function locate(platform: Platform, pc: number): string {
  const maps = new TextDecoder().decode(platform.readFile('/proc/self/maps'));
  const starts = new Map<string, number>();
  for (const [, from, to, path] of maps.matchAll(MAPPING)) {
    const start = starts.get(path) ?? parseInt(from, 16);
    if (pc >= parseInt(from, 16) && pc < parseInt(to, 16)) return `${path}+0x${(pc - start).toString(16)}`;
    starts.set(path, start);
  }
  return `0x${pc.toString(16)}`;
}

function describe({ memory, session }: Environment, frame: number): string {
  const [signal, info, context] = [0, 8, 16].map((offset) => memory.pointer(frame + Frame.integers + offset));
  const where = locate(session.platform, memory.pointer(context + Context.rip));
  const address = BigInt.asUintN(64, memory.int64(info + FAULT_ADDRESS));
  return `${SIGNALS[signal | 0]} for the address 0x${address.toString(16)}, at ${where}`;
}

export function reportCrashes(session: Session): void {
  const { machine, memory, platform } = session;
  const onExit = platform.bind(platform.libc('dlsym', 0, 'on_exit'), true);
  const exitAtOnce = platform.libc('dlsym', 0, '_exit');
  const report = (env: Environment, { frame }: { frame: number }): never => {
    session.hasCrashed = true;
    onExit(exitAtOnce);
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
