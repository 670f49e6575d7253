import type { OpenFile } from './files.ts';

/** What a child process is to run, and with what. */
export interface Command {
  /** Looked for on this process's `PATH`, unless it has a slash. */
  readonly program: string;
  readonly args: readonly string[];
  /** On Windows: the whole line that the program gets, its own name included, in place of `args`. */
  readonly commandLine?: string;
  readonly environment: Readonly<Record<string, string>>;
  readonly directory: string | undefined;
  /** Standard input, output and error: a file to inherit, a new pipe, `/dev/null`, or for errors the output. */
  readonly streams: readonly (OpenFile | 'pipe' | 'null' | 'output')[];
}

export interface ChildProcess {
  readonly pid: number;
  /** This process's end of each new pipe. */
  readonly pipes: readonly (OpenFile | undefined)[];
  /** The exit status, or 128 and the number of the signal that ended it. */
  readonly exited: Promise<number>;
}

/** Times are milliseconds. What the host cannot find out is left out. */
export interface ProcessStatus {
  readonly parent?: number;
  readonly startTime?: number;
  readonly cpuTime?: number;
}

export interface ProcessCommand {
  readonly user?: number;
  /** Where users have no numbers. */
  readonly userName?: string;
  readonly program?: string;
  readonly argv?: readonly string[];
}

/** The processes of the host's machine. */
export interface Processes {
  spawn(command: Command): Promise<ChildProcess>;
  /** `signal` is a name such as `SIGTERM`. */
  kill(pid: number, signal: string): void;
  list(): number[];
  /** Undefined if there is no such process. */
  status(pid: number): ProcessStatus | undefined;
  command(pid: number): ProcessCommand;
}
