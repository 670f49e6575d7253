// A worker thread is started from the source text of the two functions in this file, which is what lets it start from
// any bundle. They may use nothing but their parameters and the language's own globals.
import type { GangRecord, WorkerRecord, WorkerArea } from './worker-area.ts';

/** Works through an area's stack until it is empty, nearly full, or `budget` is spent. Returns what is left of that. */
export type Slice = (area: number, budget: number) => number;

/** Where a work gang's state lies in memory. */
export interface GangPlan {
  readonly record: number;
  readonly areas: readonly number[];
  readonly GangRecord: typeof GangRecord;
  readonly WorkerRecord: typeof WorkerRecord;
  readonly WorkerArea: typeof WorkerArea;
}

export interface WorkerData {
  readonly plan: GangPlan;
  readonly index: number;
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
}

/** One thread's stack of tasks. A task is two words, which mean what the kernel says. */
export interface Scheduler {
  push(first: number, second: number): void;
  hasTasks(): boolean;
  clear(): void;
  /** Runs one slice, and returns the part of the budget that it spent. */
  advance(slice: Slice, budget: number): number;
  /** Works and steals until no thread has a task left. It calls `between` after each slice and while it waits. */
  cooperate(slice: Slice, between: (idleRounds: number) => void): void;
}

/**
 * Work stealing after Endo, Taura and Yonezawa: a thread's stack is private, so pushing and popping need no fence, and
 * between slices the thread puts its oldest tasks where any other can steal them.
 */
export function createScheduler(i32: Int32Array, plan: GangPlan, index: number): Scheduler {
  const { record, areas, GangRecord, WorkerRecord, WorkerArea } = plan;
  const area = areas[index];
  const depth = (area + WorkerRecord.depth) >>> 2;
  const stack = (area + WorkerArea.stackOffset) >>> 2;
  // The busy threads and the offers. No task is left when it reaches 0.
  const outstanding = (record + GangRecord.outstanding) >>> 2;
  const BEING_STOLEN = -1;
  const spilled: Int32Array[] = [];

  function takeOldest(bytes: number): void {
    i32.copyWithin(stack, stack + bytes / 4, stack + i32[depth] / 4);
    i32[depth] -= bytes;
  }

  function makeRoom(): void {
    while (i32[depth] >= WorkerArea.stackLimit) {
      spilled.push(i32.slice(stack, stack + WorkerArea.stackLimit / 8));
      takeOldest(WorkerArea.stackLimit / 2);
    }
  }

  function hasTasks(): boolean {
    if (i32[depth] !== 0) return true;
    const chunk = spilled.pop();
    if (chunk === undefined) return false;
    i32.set(chunk, stack);
    i32[depth] = chunk.byteLength;
    return true;
  }

  function advance(slice: Slice, budget: number): number {
    makeRoom();
    return budget - slice(area, budget);
  }

  function offer(): void {
    const bytes = Math.min((i32[depth] >>> 4) * 8, WorkerArea.offerBytes);
    if (bytes === 0 || Atomics.load(i32, (area + WorkerRecord.offered) >>> 2) !== 0) return;
    i32.copyWithin((area + WorkerArea.offerOffset) >>> 2, stack, stack + bytes / 4);
    takeOldest(bytes);
    Atomics.add(i32, outstanding, 1);
    Atomics.store(i32, (area + WorkerRecord.offered) >>> 2, bytes);
  }

  function steal(): boolean {
    for (let i = 0; i < areas.length; i++) {
      const victim = areas[(index + i) % areas.length];
      const offered = (victim + WorkerRecord.offered) >>> 2;
      const bytes = Atomics.load(i32, offered);
      if (bytes <= 0 || Atomics.compareExchange(i32, offered, bytes, BEING_STOLEN) !== bytes) continue;
      const tasks = (victim + WorkerArea.offerOffset) >>> 2;
      i32.copyWithin(stack, tasks, tasks + bytes / 4);
      i32[depth] = bytes;
      Atomics.store(i32, offered, 0);
      return true;
    }
    return false;
  }

  return {
    hasTasks,
    advance,
    push(first, second) {
      if (i32[depth] >= WorkerArea.stackLimit) makeRoom();
      const top = stack + (i32[depth] >> 2);
      i32[top] = first;
      i32[top + 1] = second;
      i32[depth] += 8;
    },
    clear() {
      i32[depth] = spilled.length = 0;
    },
    cooperate(slice, between) {
      for (let idleRounds = 0; Atomics.load(i32, outstanding) > 0;) {
        if (Atomics.load(i32, (record + GangRecord.failed) >>> 2) !== 0) return;
        if (!hasTasks() && !steal()) {
          between(++idleRounds);
          continue;
        }
        idleRounds = 0;
        do {
          offer();
          advance(slice, WorkerArea.sliceBudget);
          between(0);
        } while (hasTasks());
        Atomics.sub(i32, outstanding, 1);
      }
    },
  };
}

/** The life of a worker thread. One that wakes late, or never, holds nobody up: it gets work only by stealing. */
export function serve(create: typeof createScheduler, { plan, index, module, memory }: WorkerData): never {
  const { record, areas, GangRecord, WorkerRecord, WorkerArea } = plan;
  const i32 = new Int32Array(memory.buffer);
  const scheduler = create(i32, plan, index);
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  const [epoch, kernel, present, failed] = [
    GangRecord.epoch,
    GangRecord.kernel,
    GangRecord.present,
    GangRecord.failed,
  ].map((field) => (record + field) >>> 2);
  const handingOver = (areas[index] + WorkerRecord.handingOver) >>> 2;
  const between = (idleRounds: number): void => {
    if (i32[(areas[index] + WorkerRecord.reported) >>> 2] >= WorkerArea.reportLimit) {
      Atomics.store(i32, handingOver, 1);
      Atomics.wait(i32, handingOver, 1);
    }
    // Gives the core away, in case the thread that has the work is waiting for one.
    if (idleRounds > 2000) Atomics.wait(i32, kernel, Atomics.load(i32, kernel), 0.05);
  };
  for (let seen = 0; ;) {
    Atomics.wait(i32, epoch, seen);
    seen = Atomics.load(i32, epoch);
    Atomics.add(i32, present, 1);
    try {
      const running = Atomics.load(i32, kernel);
      if (running !== 0) scheduler.cooperate(exports[running] as Slice, between);
    } catch (error) {
      Atomics.store(i32, failed, 1);
      throw error;
    } finally {
      Atomics.sub(i32, present, 1);
    }
  }
}
