import type { Debugger, Inspector } from '@tazza/inspect';
import type { Events } from '../events.ts';
import type { Reader } from '../reader.ts';
import type { Target } from '../target.ts';
import type { Threads } from '../threads.ts';
import type { Writer } from '../writer.ts';

/** What commands use of a debugger's session. */
export interface CommandContext {
  readonly debugger: Debugger;
  readonly inspector: Inspector;
  readonly target: Target;
  readonly threads: Threads;
  readonly events: Events;
  /** The objects for which collection is disabled. */
  readonly kept: Set<number>;
  /** `VirtualMachine.Resume` */
  resume(): void;
  end(): void;
  holdEvents(holds: boolean): void;
  /** Refuses the command once the VM has halted. */
  requireRunning(): void;
  /** For a command that must be answered before it takes effect. */
  whenAnswered(effect: () => void): void;
}

/** Answers a command. One that returns a promise is answered when that settles. */
export type Command = (input: Reader, out: Writer, session: CommandContext) => unknown;
