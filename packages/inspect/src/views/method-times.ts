import type { Method } from '@tazza/loader';
import { FrameRecord, type JavaThread, type SliceObserver, type ThreadAccess } from '@tazza/runtime';
import { isOfProgram } from './names.ts';

/** Charges each slice to the method in which it runs out. Counts cannot say what is hot: full code keeps none. */
export class MethodTimes {
  private readonly vm: ThreadAccess;
  /** In milliseconds: by the top frame, and by the topmost of the program. */
  private readonly onTop = new WeakMap<Method, number>();
  private readonly ofProgram = new WeakMap<Method, number>();
  private total = 0;
  private startedAt = 0;
  private readonly observer: SliceObserver = {
    sliceStarted: () => void (this.startedAt = performance.now()),
    sliceEnded: (thread) => this.sample(thread),
  };

  constructor(vm: ThreadAccess) {
    this.vm = vm;
  }

  shareOf(method: Method, withJdk: boolean): number {
    const time = (withJdk ? this.onTop : this.ofProgram).get(method);
    return time ? time / this.total : 0;
  }

  resume(): void {
    this.stop();
    this.vm.scheduler.observers.push(this.observer);
  }

  stop(): void {
    const { observers } = this.vm.scheduler;
    if (observers.includes(this.observer)) observers.splice(observers.indexOf(this.observer), 1);
  }

  /** Where a thread blocks says nothing of where it has been. */
  private sample({ stack, isRunnable }: JavaThread): void {
    if (!isRunnable) return;
    const time = performance.now() - this.startedAt;
    const add = (times: WeakMap<Method, number>, method: Method): unknown =>
      times.set(method, (times.get(method) ?? 0) + time);
    this.total += time;
    let isTop = true;
    for (let record = stack.top; record < stack.end; record += FrameRecord.SIZE) {
      const method = stack.methodOf(record);
      if (!method || method.holder.isHidden) continue;
      if (isTop) add(this.onTop, method);
      if (isOfProgram(method.holder)) return void add(this.ofProgram, method);
      isTop = false;
    }
  }
}
