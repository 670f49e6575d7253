import type { Task } from '@tazza/loader';
import { type JavaThread, type Runtime, Thrown } from '@tazza/runtime';

/** A daemon thread that tells Java of events, one after another. It starts with the first. */
export class ServiceThread {
  private readonly vm: Runtime;
  private readonly name: string;
  private thread: JavaThread | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(vm: Runtime, name: string) {
    this.vm = vm;
    this.name = name;
  }

  /** `purpose` completes the warning that is printed if the task throws. */
  run(task: Task<unknown>, purpose: string): void {
    const { scheduler, threads } = this.vm;
    this.queue = this.queue
      .then(() => scheduler.run((this.thread ??= threads.create()), this.guard(task, purpose)))
      .catch((error) => scheduler.fail(error));
  }

  private *guard(task: Task<unknown>, purpose: string): Task {
    const { vm } = this;
    try {
      if (vm.thread.object === 0) yield* vm.library.attachSystemThread(this.name);
      yield* task;
    } catch (error) {
      if (!(error instanceof Thrown)) throw error;
      vm.options.warn(`Exception ${vm.objects.classOf(error.object)} occurred ${purpose}`);
    }
  }
}
