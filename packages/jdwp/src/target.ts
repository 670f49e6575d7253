import type { CommandPacket } from './packets.ts';

/** What a debugger is told of the VM, beyond what can be inspected. */
export interface Target {
  /** 25 for JDK 25.0.2. */
  readonly feature: number;
  readonly version: string;
  /** Whether the monitor on which a thread waits counts as contended, as it does in JDWP before 23. */
  readonly isWaitContention?: boolean;
  readonly workingDirectory: string;
  readonly classPath: readonly string[];
  /** Whether virtual threads are listed with the others. */
  readonly listsVirtualThreads: boolean;
  /** Prints a line on standard error. */
  warn(line: string): void;
}

/** The way to a debugger that has shaken hands. */
export interface Connection {
  /** Returns false if the debugger is falling behind. Call {@link Attachment.drained} once it has caught up. */
  send(packet: Uint8Array): boolean;
  close(): void;
}

/** The VM's end of a {@link Connection}. */
export interface Attachment {
  receive(packet: CommandPacket): void;
  drained(): void;
  /** Undoes all that the debugger has asked for, so that the program runs on. */
  end(): void;
}

export function checkTarget(target: Target): void {
  const refuse = (name: string, expected: string): never => {
    throw new TypeError(`target.${name} must be ${expected}`);
  };
  if (!Number.isInteger(target?.feature)) refuse('feature', 'the number of a release, such as 25');
  for (const name of ['version', 'workingDirectory'] as const)
    if (typeof target[name] !== 'string') refuse(name, 'a string');
  if (!Array.isArray(target.classPath) || target.classPath.some((entry) => typeof entry !== 'string'))
    refuse('classPath', 'an array of strings');
  if (typeof target.warn !== 'function') refuse('warn', 'a function');
}
