// The messages between the page and its workers.
import type { Launch } from '@tazza/vm';
import type { Group } from '@tazza/vm/browser';
import type { Contents, Settings } from '../project/project.ts';
import type { WatchRequest } from '../seams.ts';

/** The working directory of a program, which holds the project's files. */
export const PROJECT_FOLDER = '/home/user/project';
export const CLASSES_FOLDER = '/home/user/classes';

/** The terminal drops older text. */
export const KEPT_CHARACTERS = 100_000;

export type Files<T = Contents> = Readonly<Record<string, T>>;

/** All that decides what a run does, but for its input. */
export interface RunSpec {
  /** The project's files, sources too, as they were when Run was pressed. */
  readonly files: Files;
  /** By path, such as `shop/Cart.class`: what javac wrote, and the project's own class files. */
  readonly classes: Files<Uint8Array>;
  readonly classPath: readonly string[];
  readonly launch: Launch;
  readonly settings: Settings;
  /** Of the random devices, in a deterministic run. */
  readonly seed: number;
}

export interface CompileJob {
  /** Sources, jars and class files. */
  readonly files: Files;
}

export interface Compiled {
  readonly isOk: boolean;
  /** What javac printed. */
  readonly messages: string;
  readonly classes: Files<Uint8Array>;
}

export type Stream = 'out' | 'err' | 'in';
export type Output = [stream: Stream, text: string];

/** Null ends the input. */
export type Input = string | null;

export interface RunMessage {
  readonly type: 'run';
  readonly spec: RunSpec;
  readonly request: WatchRequest | undefined;
  /** Comes with a request. */
  readonly port: MessagePort | undefined;
  readonly typed: readonly Input[];
}

export type ToWorker =
  | { type: 'open'; library: string; groups: readonly Group[] }
  | { type: 'download'; group: Group | 'everything' }
  | { type: 'rehearse' }
  | { type: 'compile'; job: CompileJob }
  | RunMessage
  | { type: 'input'; text: Input }
  | { type: 'watch'; port: MessagePort };

export type FromWorker =
  | { type: 'progress'; loaded: number; total: number }
  | { type: 'downloaded'; problem: string | undefined }
  | { type: 'compiled'; result: Compiled }
  | { type: 'started' }
  | { type: 'output'; output: Output[] }
  | { type: 'awaiting input' }
  | { type: 'exited'; status: number; written: Files<Uint8Array> }
  | { type: 'failed'; message: string };
