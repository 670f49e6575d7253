import { externalName } from '@tazza/classfile';
import { HeapExhausted } from '@tazza/heap-gc';
import { JavaError, type SavedError, type Task, VmError } from '@tazza/loader';
import { type JavaThread, type Runtime, Thrown } from '@tazza/runtime';

/** An agent or a system class loader has ended the VM before it could run a program. */
export class HaltedEarly extends VmError {
  readonly status: number;

  constructor(status: number) {
    super(`the VM halted with status ${status} while it started`);
    this.status = status;
  }
}

/** Puts a Java exception that nothing can catch into words. */
export function fatal(vm: Runtime, what: string, error: unknown): unknown {
  if (error instanceof HeapExhausted) return new VmError(`${what}: the heap is exhausted`);
  if (error instanceof WebAssembly.RuntimeError) {
    return new VmError(`${what}: ${error.message}, perhaps through Unsafe or a class that was not verified`, {
      cause: error,
    });
  }
  if (!(error instanceof Thrown || error instanceof JavaError)) return error;
  const lines = [what];
  for (let cause: SavedError | undefined = vm.throwables.describe(error); cause; cause = cause.cause) {
    lines.push(
      `${lines.length > 1 ? 'Caused by: ' : ''}${externalName(cause.className)}${cause.message === undefined ? '' : `: ${cause.message}`}`,
    );
  }
  if (error instanceof Thrown) {
    const { entries } = vm.backtraces.read(vm.objects.getReference(error.object, 'backtrace'));
    lines.splice(2, 0, ...entries.map(({ method }) => `\tat ${method.holder}.${method.name}`));
  }
  return new VmError(lines.join('\n'));
}

/** Runs a step of the start on the main thread. */
export async function step(vm: Runtime, main: JavaThread, task: Task): Promise<void> {
  const halted = vm.scheduler.halted.then((status) => {
    throw new HaltedEarly(status);
  });
  try {
    await Promise.race([vm.scheduler.run(main, task), halted]);
  } catch (error) {
    vm.scheduler.halt(1);
    throw fatal(vm, 'the class library failed to start', error);
  }
}
