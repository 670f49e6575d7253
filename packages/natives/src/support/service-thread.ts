import type { Task } from '@tazza/loader';
import { type JavaThread, type Runtime, Thrown } from '@tazza/runtime';

/** A daemon thread that tells Java of events, one after another. It starts with the first. */
export class ServiceThread {
  private readonly vm: Runtime;
  private readonly name: string;
  private thread: JavaThread | undefined;
  private readonly queue: { task: Task<unknown>; purpose: string }[] = [];
  private isBusy = false;

  constructor(vm: Runtime, name: string) {
    this.vm = vm;
    this.name = name;
  }

  /** `purpose` completes the warning that is printed if the task throws. */
  run(task: Task<unknown>, purpose: string): void {
    this.queue.push({ task, purpose });
    if (!this.isBusy) this.serve().catch((error) => this.vm.scheduler.fail(error));
  }

  private async serve(): Promise<void> {
    const { scheduler, threads } = this.vm;
    this.isBusy = true;
    // The event may have come in the middle of a slice or a pause.
    await Promise.resolve();
    while (this.queue.length > 0) await scheduler.run((this.thread ??= threads.create()), this.drain());
    this.isBusy = false;
  }

  /** Without a turn of the event loop for each, so that it keeps up with a collector that pauses often. */
  private *drain(): Task {
    const { handles, thread } = this.vm;
    const mark = thread.handles.length;
    for (let next; (next = this.queue.shift()); handles.release(thread, mark))
      yield* this.guard(next.task, next.purpose);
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
