// All that the Watch panels know of the rest of the site.
import type { ReadonlySignal, Signal } from '@preact/signals';
import type { Vm, VmParts } from '@tazza/vm';
import type { ComponentType } from 'preact';
import type { Contents, Settings } from './project/project.ts';
import type { Input, Output, RunSpec, WatchRequest } from './run/protocol.ts';

export type { WatchRequest };

/** `line` counts from 1. `path` is that of a file of the project, such as `Main.java` or `shop/Cart.java`. */
export interface SourceLine {
  path: string;
  line: number;
}

export interface Example {
  id: string;
  title: string;
  /** Its heading in the list. */
  group: string;
  /** Shown above the editor: what to do, and what to look for. */
  guide?: string;
  files(): Promise<Record<string, Contents>>;
  settings?: Partial<Settings>;
  /** The Watch panel that opens with it. */
  panel?: string;
}

/** One execution of the program. Its VM can be read after it has exited, until the next run or Stop. */
export interface Run {
  readonly spec: RunSpec;
  readonly state: ReadonlySignal<'starting' | 'running' | 'exited' | 'stopped' | 'failed'>;
  /** The line to the worker's side. The first call attaches that side, unless the run began with a request. */
  connect(): MessagePort;
}

export interface WatchHost {
  /** Changes when a program has been compiled and is about to start. */
  readonly run: ReadonlySignal<Run | undefined>;
  readonly breakpoints: Signal<readonly SourceLine[]>;
  /** The editor shows and marks this line. */
  readonly currentLine: Signal<SourceLine | undefined>;
  /** The terminal says so. */
  readonly isPaused: Signal<boolean>;
  readonly isAwaitingInput: ReadonlySignal<boolean>;
  /** The open panel. Undefined closes the Watch area. */
  readonly panel: Signal<string | undefined>;
  /** A file of the project as it is now. An effect that reads it runs again when it changes. */
  textOf(path: string): string | undefined;
  /** Compiles and runs, as the button does. `request` stands in for what {@link Watch.requestFor} would give. */
  start(request?: WatchRequest): Promise<void>;
  /** Runs the last run's classes again, on the same files, input and random bytes. */
  replay(request: WatchRequest): void;
  stop(): void;
  openExample(example: Example): Promise<void>;
}

export interface Watch {
  /** Fills the Watch area, while that is open. */
  readonly Panels: ComponentType;
  /** Asked when Run is pressed. Undefined leaves the run alone, at full speed. */
  requestFor(): WatchRequest | undefined;
}

/** Hears of a program's terminal, and decides when it gets its input. */
export interface TerminalTap {
  typed(): void;
  /** The program has no input, and reads, or only asks whether there is any. */
  wanted(isRead: boolean): void;
  shown(output: readonly Output[]): void;
}

/** What it takes to send a program back to an earlier point. */
export interface RunningProgram {
  /** What it has been given and has not read. */
  readonly input: object;
  /** Returns all that has been typed, a list that grows. From now on only {@link give} passes it on. */
  divert(tap: TerminalTap): readonly Input[];
  /** Undefined asks the user. */
  give(text: Input | undefined): void;
  /** Sends the page what it has printed. */
  flush(): void;
  /** It is running again, and has printed only this. */
  rewind(output: Output[]): void;
  end(ending: { status: number } | { error: unknown }): void;
}

/** What the worker's side gets. Before the launch, the program waits until `attach` has resolved. */
export interface WatchTarget {
  readonly vm: Vm;
  readonly parts: VmParts;
  readonly program: RunningProgram;
  readonly spec: RunSpec;
  readonly port: MessagePort;
  /** False if the panels were opened in the middle of a run, or after it. */
  readonly isBeforeLaunch: boolean;
  readonly data: unknown;
}
