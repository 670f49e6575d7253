import { libraryClass, type Runtime } from '@tazza/runtime';
import { Host } from '../../../hosts/index.ts';
import { libraryFlags } from '../../../support/flags.ts';
import { ServiceThread } from '../../../support/service-thread.ts';
import { Settings } from '../../../support/settings.ts';

/** By their numbers on Linux, from 1. */
const NAMES =
  `HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG
  XCPU XFSZ VTALRM PROF WINCH IO PWR SYS`.split(/\s+/);
/** Those that the system or HotSpot keeps to itself. */
const RESERVED = ['QUIT', 'ILL', 'FPE', 'KILL', 'SEGV', 'STOP'];
/** Those that run the shutdown hooks. */
const SHUTDOWN = ['HUP', 'INT', 'TERM'];
const Disposition = { Default: 0, Ignore: 1, Java: 2 } as const;

/** Runs the Java handlers of the host's signals. */
export class Signals {
  private readonly vm: Runtime;
  /** By signal number. The boot sets some, so they are in memory that a snapshot keeps. */
  private readonly dispositions: Uint8Array;
  private readonly cancels = new Map<number, () => void>();
  private readonly dispatcher: ServiceThread;

  constructor(vm: Runtime) {
    this.vm = vm;
    this.dispatcher = new ServiceThread(vm, 'Signal Dispatcher');
    const address = vm.namedMemory('signal dispositions', NAMES.length + 1);
    this.dispositions = vm.memory.u8.subarray(address, address + NAMES.length + 1);
  }

  restore(): void {
    this.dispositions.forEach(
      (disposition, signal) => disposition !== Disposition.Default && this.set(signal, disposition),
    );
  }

  /** Returns the disposition before, or -1 if it may not be changed. */
  set(signal: number, disposition: number): number {
    const name = NAMES[signal - 1];
    if (name === undefined || RESERVED.includes(name)) return -1;
    const before = this.dispositions[signal];
    this.dispositions[signal] = disposition;
    const fixed = this.fixedAnswer(name);
    if (fixed !== undefined) return fixed;
    if (disposition === Disposition.Default) {
      this.cancels.get(signal)?.();
      this.cancels.delete(signal);
    } else if (!this.cancels.has(signal)) {
      this.cancels.set(
        signal,
        this.vm.provided(Host).onSignal(`SIG${name}`, () => this.deliver(signal)),
      );
    }
    return before;
  }

  raise(signal: number): void {
    if (this.fixedAnswer(NAMES[signal - 1]) !== undefined) return;
    if (this.dispositions[signal] !== Disposition.Default) return this.deliver(signal);
    const host = this.vm.provided(Host);
    host.processes().kill(host.identity().pid, `SIG${NAMES[signal - 1]}`);
  }

  /** As on HotSpot, a shutdown signal is left alone under `-Xrs`, and where it was ignored from the start. */
  private fixedAnswer(name: string): number | undefined {
    if (!SHUTDOWN.includes(name)) return undefined;
    if (libraryFlags.read(this.vm.provided(Settings).flags).ReduceSignalUsage) return -1;
    return this.vm.provided(Host).ignoresSignal(`SIG${name}`) ? Disposition.Ignore : undefined;
  }

  private deliver(signal: number): void {
    if (this.dispositions[signal] !== Disposition.Java) return;
    const task = this.vm.call(this.vm.method('jdk/internal/misc/Signal', 'dispatch'), signal);
    this.dispatcher.run(task, `dispatching signal SIG${NAMES[signal - 1]} to handler`);
  }
}

export const signalMethods = libraryClass('jdk/internal/misc/Signal', {
  'static findSignal0(Ljava/lang/String;)I': { throws: (vm, name) => NAMES.indexOf(vm.strings.read(name)) + 1 || -1 },
  'static handle0(IJ)J': { throws: (vm, signal, handler) => vm.state(Signals).set(signal, Number(handler)) },
  'static raise0(I)V': { throws: (vm, signal) => vm.state(Signals).raise(signal) },
});
