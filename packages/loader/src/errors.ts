/** Work that may have to wait or run Java code. What it yields is between the scheduler and whoever made the request. */
export type Task<T = void> = Generator<unknown, T, unknown>;

/**
 * A Java exception that has no object yet. The runtime builds one where it catches this.
 * It is no `Error`, because programs throw these by the million and a JavaScript stack is dear.
 */
export class JavaError {
  /** An internal name, such as `java/lang/NoClassDefFoundError`. */
  readonly className: string;
  readonly message: string | undefined;
  readonly cause: unknown;

  constructor(className: string, message?: string, cause?: unknown) {
    this.className = className;
    this.message = message;
    this.cause = cause;
  }
}

/** An exception of the package `java.lang`. */
export function langError(simpleName: string, message?: string, cause?: unknown): JavaError {
  return new JavaError(`java/lang/${simpleName}`, message, cause);
}

/** The VM cannot go on. The message is for the user. */
export class VmError extends Error {}

/** Runs a task that has no reason to wait, such as loading with the boot loader. */
export function runNow<T>(task: Task<T>): T {
  const step = task.next();
  if (!step.done) throw new VmError('internal error: a task yielded where it could not wait');
  return step.value;
}
