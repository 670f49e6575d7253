import type { JavaThread } from './thread.ts';

/** The threads that have a deadline, as a binary heap. */
export class Timers {
  private readonly heap: JavaThread[] = [];

  get earliest(): JavaThread | undefined {
    return this.heap.length === 0 ? undefined : this.heap[0];
  }

  add(thread: JavaThread): void {
    this.settle(thread, this.heap.push(thread) - 1);
  }

  remove(thread: JavaThread): void {
    if (thread.timerIndex < 0) return;
    const last = this.heap.pop() as JavaThread;
    if (last !== thread) this.settle(last, thread.timerIndex);
    thread.timerIndex = -1;
  }

  /** Puts `thread` where it belongs, starting from the hole at `start`. */
  private settle(thread: JavaThread, start: number): void {
    const { heap } = this;
    let hole = start;
    const fillFrom = (index: number): void => {
      (heap[hole] = heap[index]).timerIndex = hole;
      hole = index;
    };
    while (hole > 0 && heap[(hole - 1) >> 1].deadline > thread.deadline) fillFrom((hole - 1) >> 1);
    for (let child; (child = 2 * hole + 1) < heap.length; fillFrom(child)) {
      if (child + 1 < heap.length && heap[child + 1].deadline < heap[child].deadline) child++;
      if (heap[child].deadline >= thread.deadline) break;
    }
    (heap[hole] = thread).timerIndex = hole;
  }
}
