import { JavaError, runNow, type Task } from '../errors.ts';

/** What a JVM would throw. Its `name` is that of the Java class, such as `NoSuchMethodError`. */
export class LinkageError extends Error {
  /** The internal name of that class. */
  readonly javaClass: string;

  constructor({ className, message, cause }: JavaError) {
    super(message, cause instanceof JavaError ? { cause: new LinkageError(cause) } : {});
    this.javaClass = className;
    this.name = className.slice(className.lastIndexOf('/') + 1);
  }
}

/** Runs a task for a caller in JavaScript, who expects an `Error`. */
export function runOrThrow<T>(task: Task<T>): T {
  try {
    return runNow(task);
  } catch (error) {
    throw error instanceof JavaError ? new LinkageError(error) : error;
  }
}
