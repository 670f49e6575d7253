import { shutDown } from '@tazza/jdk-shim';
import type { Task } from '@tazza/loader';
import { type Runtime, SUSPEND } from '@tazza/runtime';

type Result = IteratorResult<unknown, void>;

/**
 * Stands in for the launcher's task once that has called `main`. While it waits for `main` or for the other threads it
 * holds no generator, so a state that is saved meanwhile can be restored after the program has ended.
 */
export class EndOfMain {
  /** The part that is in progress, which cannot be saved. */
  rest: Task | undefined;
  private readonly vm: Runtime;
  private status = 0;

  constructor(vm: Runtime) {
    this.vm = vm;
  }

  next(value: unknown): Result {
    return this.note((this.rest ??= this.end()).next(value));
  }

  throw(error: unknown): Result {
    return this.note(this.rest ? this.rest.throw(error) : (this.rest = this.end(error)).next());
  }

  private note(result: Result): Result {
    const { threads, thread } = this.vm;
    // It has detached, and waits for the others. `shutDown` takes that up again.
    if (result.value === SUSPEND && !threads.of(thread.object)) this.rest = undefined;
    return result;
  }

  private *end(error?: unknown): Task {
    const { vm } = this;
    const uncaught = error === undefined ? 0 : yield* vm.throwables.objectOf(error);
    if (uncaught !== 0) this.status = 1;
    yield* shutDown(vm, uncaught);
    vm.scheduler.halt(this.status);
  }
}
