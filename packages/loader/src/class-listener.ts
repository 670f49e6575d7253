import type { Address } from '@tazza/heap-gc';
import type { Task } from './errors.ts';
import type { JavaClass, LoaderData } from './java-class.ts';

/** Hears of each class's passage through JVMS 5.3 to 5.5. It must not run Java code. */
export interface ClassListener {
  loaded(type: JavaClass, source: string | undefined): void;
  reached(type: JavaClass, step: 'verified' | 'prepared' | 'initializing' | 'initialized'): void;
  /** Resolution has left its outcome, which may be an error, in `slot`. See `poolSlot`. */
  resolved(type: JavaClass, slot: Address): void;
  /** `name` is undefined for bytes that were given no name and could not be read. */
  loadingFailed(loader: LoaderData, name: string | undefined, error: unknown): void;
  failed(type: JavaClass, phase: 'verification' | 'initialization', error: unknown): void;
}

export function* reportingFailure<T>(task: Task<T>, report: (error: unknown) => void): Task<T> {
  try {
    return yield* task;
  } catch (error) {
    report(error);
    throw error;
  }
}
