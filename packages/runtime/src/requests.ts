import type { Method, Task } from '@tazza/loader';
import type { Argument } from './values.ts';

/** What a restartable native returns once it has blocked its thread. It runs again when the thread wakes. */
export const BLOCKED = Symbol('blocked');
/** The type of {@link BLOCKED}. */
export type Blocked = typeof BLOCKED;

/** Yield this to have compiled frames unwound. The whole stack can then be walked, and the heap collected. */
export const SAFEPOINT = Symbol('safepoint');

/** Yield this to block until `scheduler.wake`. */
export const SUSPEND = Symbol('suspend');

/** Yield this to let other threads run first. `fuel.pause` does, when it is time. */
export const PREEMPT = Symbol('preempt');

/** Runs a restartable native, such as `threads.sleep`, within a task. Objects may move between its runs. */
export function* blocking(native: () => Blocked | undefined): Task {
  while (native() === BLOCKED) yield SUSPEND;
}

/** Has a restartable native run again after a task. */
export function* thenAgain(task: Task): Task<Blocked> {
  yield* task;
  return BLOCKED;
}

/** A request to run a Java method. A task may also yield a promise, and is given its outcome. */
export class Call {
  readonly method: Method;
  readonly args: readonly Argument[];

  constructor(method: Method, args: readonly Argument[]) {
    this.method = method;
    this.args = args;
  }
}

/** A task in progress. */
export interface Activation {
  task: Task<unknown>;
  /** How many handles the thread had before it. */
  readonly mark: number;
  readonly onResult: ((value: never) => void) | undefined;
  /** Without this, what the task throws is thrown in the top frame. */
  readonly onError: ((error: unknown) => void) | undefined;
  /** The result type of the call that it waits for. */
  awaitedType: string;
}
