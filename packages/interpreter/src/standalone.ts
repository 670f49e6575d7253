// The interpreter with no JDK. A whole VM loads none of this.
import { type StandaloneOptions, StandaloneRuntime } from '@tazza/runtime/standalone';
import { Interpreter, type InterpreterOptions } from './interpreter.ts';

export { langError } from '@tazza/loader';
export { libraryClass } from '@tazza/runtime';
export { Access, ClassWriter, type HostValue, JavaException, type StandaloneRuntime } from '@tazza/runtime/standalone';

/** Those of a `StandaloneRuntime`, such as `classes` and `natives`, and those of an `Interpreter`. */
export type StandaloneInterpreterOptions = Omit<StandaloneOptions, 'createEngine'> & Partial<InterpreterOptions>;

/** A VM with no JDK, whose `callStatic` interprets a static method of the given classes. */
export async function createInterpreter(options: StandaloneInterpreterOptions = {}): Promise<StandaloneRuntime> {
  if (typeof options !== 'object' || options === null || Array.isArray(options) || ArrayBuffer.isView(options))
    throw new TypeError('createInterpreter expects an object of options, such as { classes: [bytes] }');
  const { profiles = false, cache, ...rest } = options;
  return StandaloneRuntime.create({ ...rest, createEngine: (vm) => new Interpreter(vm, { profiles, cache }) });
}
