import { JavaError, type Task } from '@tazza/loader';
import type { Native, NativeResult, Runtime } from '@tazza/runtime';
import { codeOf, describeError, type ErrorCode } from '../hosts/errors.ts';

export type Methods = Readonly<Record<string, Native>>;

/** Says what a failure of the host means to Java: it throws, or gives the native's result. */
export type Translation = (code: ErrorCode, vm: Runtime) => NativeResult | Task<NativeResult>;

export function ioError(message: string): JavaError {
  return new JavaError('java/io/IOException', message);
}

export const asIoException: Translation = (code) => {
  throw ioError(describeError(code));
};

/** The same native, with the host's failures translated. A leaf stays a leaf. */
export function translated(translate: Translation, native: Native): Native {
  function* guard(vm: Runtime, task: Task<NativeResult>): Task<NativeResult> {
    try {
      return yield* task;
    } catch (error) {
      const result = translate(codeOf(error), vm);
      return typeof result === 'object' ? yield* result : result;
    }
  }
  return (vm, ...args) => {
    try {
      const result = native(vm, ...args);
      return typeof result === 'object' ? guard(vm, result) : result;
    } catch (error) {
      return translate(codeOf(error), vm);
    }
  };
}

export function translatedAll(translate: Translation, methods: Methods): Methods {
  return Object.fromEntries(Object.entries(methods).map(([name, native]) => [name, translated(translate, native)]));
}

/** Adds the names that end in 0, which later releases gave to these methods. */
export function withRenamed(methods: Methods): Methods {
  return { ...methods, ...Object.fromEntries(Object.entries(methods).map(([name, native]) => [`${name}0`, native])) };
}

/** Blocks the current thread alone. Objects may move. */
export function* awaiting<T>(promise: Promise<T>): Task<T> {
  return (yield promise) as T;
}
