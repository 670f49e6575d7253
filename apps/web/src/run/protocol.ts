// The messages between the page and its workers.
import type { NetworkTarget } from '@tazza/network';
import type { Launch } from '@tazza/vm';
import type { Compiled, CompileJob, Group } from '@tazza/web-library';
import type { Contents, Settings } from '../project/project.ts';

/** The working directory of a program, which holds the project's files. */
export const PROJECT_FOLDER = '/home/user/project';
export const CLASSES_FOLDER = '/home/user/classes';

/** The terminal drops older text. */
export const KEPT_CHARACTERS = 100_000;

export type Files<T = Contents> = Readonly<Record<string, T>>;

/** All that decides what a run does, but for its input. */
export interface RunSpec {
  /** The project's files, sources too, as they were when Run was pressed. A source is a string. */
  readonly files: Files;
  readonly folders: readonly string[];
  /** The paths of the sources that its classes may come from. Another exercise of the project may have namesakes. */
  readonly sources: readonly string[];
  /** By path, such as `shop/Cart.class`: what javac wrote, and the project's own class files. */
  readonly classes: Files<Uint8Array>;
  /** System properties: the class path, and what the module system needs. */
  readonly properties: Readonly<Record<string, string>>;
  readonly hasAssertions: boolean;
  readonly launch: Launch;
  readonly settings: Settings;
  /** Of the random devices, in a deterministic run. */
  readonly seed: number;
}

/** What the panels ask of a run that is about to start. */
export interface WatchRequest {
  /** `-XX` flags, such as `Deterministic: 'true'`. */
  flags?: Record<string, string>;
  /** Overrides the project's setting. */
  jit?: boolean;
  /** Cloned for the worker's side. */
  data?: unknown;
}

/** What a program has done to the project's folder since it was last looked at. */
export interface FileChanges {
  /** Without bytes if it is a link, or too large. */
  readonly written: readonly [path: string, bytes: Uint8Array | undefined][];
  readonly removed: readonly string[];
  /** All that there now are. */
  readonly emptyFolders: readonly string[];
}

export type Stream = 'out' | 'err' | 'in';
export type Output = [stream: Stream, text: string];

/** Null ends the input. */
export type Input = string | null;

/** Whether a program may reach a host, or follow its redirects. */
export interface NetworkQuestion {
  readonly about: 'host' | 'redirect';
  readonly target: NetworkTarget;
}

export interface RunMessage {
  readonly type: 'run';
  readonly spec: RunSpec;
  readonly request: WatchRequest | undefined;
  /** Comes with a request. */
  readonly port: MessagePort | undefined;
  readonly typed: readonly Input[];
  /** The address of the user's relay. */
  readonly relay: string | undefined;
}

export type LibraryFiles = readonly { file: string; size: number }[];

/** How much of the class library: what most programs use, the usual modules whole, or all. Each has those before it. */
export type Extent = 'packages' | 'modules' | 'everything';

export interface Failure {
  readonly type: 'failed';
  readonly message: string;
  /** Of a mistake in the project's own collector. */
  readonly place?: { line: number; column: number };
}

export type ToWorker =
  // A sandbox has no network, so it is given the library's files.
  | { type: 'open'; library: string; groups: readonly Group[]; files?: ReadonlyMap<string, Blob> }
  | { type: 'list' }
  | { type: 'rehearse' }
  | { type: 'compile'; job: CompileJob }
  | RunMessage
  | { type: 'input'; text: Input }
  | { type: 'answer'; id: number; isAllowed: boolean }
  | { type: 'stop' }
  // Drops the VM of a program that has exited. The worker can then run another.
  | { type: 'clear' }
  | { type: 'watch'; port: MessagePort };

/** A worker, or what stands for one in a sandbox. */
export interface Line {
  postMessage(message: ToWorker, ports: MessagePort[]): void;
  terminate(): void;
}

/** Where the class library is, and which files it has. */
export interface LibraryIndex {
  readonly library: URL;
  filesOf(extent: Extent): Promise<LibraryFiles>;
}

export type FromWorker =
  | { type: 'progress'; loaded: number; total: number }
  | { type: 'listed'; files: Record<Extent, LibraryFiles> }
  // A sandbox needs a file of the library that it was not given.
  | { type: 'lacks'; file: string }
  | { type: 'compiler loaded' }
  | { type: 'compiled'; result: Compiled }
  | { type: 'started' }
  // It has gone back, and its output starts again.
  | { type: 'rewound' }
  | { type: 'output'; output: Output[] }
  | { type: 'awaiting input' }
  // The program needs a screen.
  | { type: 'display'; port: MessagePort }
  | { type: 'question'; id: number; question: NetworkQuestion }
  | { type: 'files'; changes: FileChanges }
  | { type: 'exited'; status: number }
  // The answers to `stop`, before and after the last `files`.
  | { type: 'stopping' }
  | { type: 'stopped' }
  | Failure;
