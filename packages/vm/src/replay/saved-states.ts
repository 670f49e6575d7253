import type { Task } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import { SavedState } from './saved-state.ts';

/** Where in its run a state was saved. */
export interface Place {
  /** The index of the first mark that does not lie before it. */
  readonly mark: number;
  /** How many events had happened. */
  readonly events: number;
  /** The milliseconds that the program had run for. */
  readonly work: number;
}

interface Entry extends Place {
  readonly state: SavedState;
  /** Those that were in progress. */
  readonly tasks: ReadonlySet<Task<unknown>>;
}

/** A state is saved when a replay would take this many milliseconds: while the program runs, and where it stops. */
const LONGEST_REPLAY = { running: 250, stopped: 80 };
/** A running program runs this many times as long as saving it took. */
const RUN_TO_SAVE_RATIO = 6;
const MOST_STATES = 32;
const MOST_BYTES = 512 * 2 ** 20;

/** Decides when a run is saved, and which of its states are kept. */
export class SavedStates {
  private readonly vm: Runtime;
  private readonly others: readonly object[];
  private readonly tasks = new Set<Task<unknown>>();
  /** Oldest first. */
  private entries: Entry[] = [];
  private last = { work: 0, cost: 0 };

  constructor(vm: Runtime, others: readonly object[]) {
    this.vm = vm;
    this.others = [...others, this.tasks];
  }

  suspended(task: Task<unknown>): void {
    this.tasks.add(task);
  }

  /** What it waits for has happened, which cannot be undone. */
  resumed(task: Task<unknown>): void {
    if (this.tasks.delete(task)) this.entries = this.entries.filter(({ tasks }) => !tasks.has(task));
  }

  isDue(work: number, isStopped: boolean): boolean {
    if (isStopped && this.entries.length === 0) return true;
    const replay = work - (this.entries.at(-1)?.work ?? 0);
    const rest = this.last.cost * (isStopped ? 1 : RUN_TO_SAVE_RATIO);
    return replay > LONGEST_REPLAY[isStopped ? 'stopped' : 'running'] && work - this.last.work >= rest;
  }

  save(place: Place): void {
    const { vm, tasks } = this;
    if (vm.heap.used + vm.area.native.top > MOST_BYTES) return;
    const start = performance.now();
    const state = new SavedState(vm, this.others, this.entries.at(-1)?.state);
    // Of those before one mark, an earlier one is worth keeping only if it is likelier to last.
    const entries = this.entries.filter((other) => other.mark !== place.mark || other.tasks.size < tasks.size);
    entries.push({ ...place, state, tasks: new Set(tasks) });
    const isTooMuch = (): boolean =>
      entries.length > MOST_STATES || SavedState.sizeOf(entries.map((entry) => entry.state)) > MOST_BYTES;
    while (entries.length > 1 && isTooMuch()) entries.shift();
    this.entries = entries;
    this.last = { work: place.work, cost: performance.now() - start };
  }

  /** Restores the latest state before a mark, and drops those after. Undefined if there is none. */
  restore(mark: number, events: number): Place | undefined {
    const earlier = this.entries.filter((entry) => entry.mark <= mark && entry.events <= events);
    const entry = earlier.at(-1);
    if (!entry) return undefined;
    this.entries = earlier;
    this.last.work = entry.work;
    entry.state.restore();
    return entry;
  }
}
