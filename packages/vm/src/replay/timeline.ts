import type { Debugger, Moment } from '@tazza/inspect';
import type { Task } from '@tazza/loader';
import { preloadZip } from '@tazza/natives';
import { type Activation, Call, type JavaThread, type Runtime } from '@tazza/runtime';
import { VirtualClock } from '../virtual-time.ts';
import { EndOfMain } from './end-of-main.ts';
import { SavedStates } from './saved-states.ts';

/** What has reached a run from outside. A replay repeats it at the same moment, and at the same `time` on its clock. */
interface OutsideEvent {
  readonly kind: 'input' | 'collection';
  readonly moment: Moment;
  readonly time: number;
}

/** A point that a run can go back to, as plain data. */
export interface Mark {
  readonly moment: Moment;
  readonly time: number;
  /** All before it. */
  readonly events: readonly OutsideEvent[];
}

/** Standard input, which a timeline lets through a line at a time. */
export interface Keyboard {
  /** Whether the program has asked for a line, and one has been typed. */
  readonly isDue: boolean;
  giveLine(): void;
}

type Ending = NonNullable<Runtime['scheduler']['ending']>;

export interface TimelineOptions {
  /** What the wall clock starts at, in milliseconds. A replay needs that of its run. */
  readonly startTime: number;
  readonly keyboard: Keyboard;
  /** Collects the heap. */
  collect(): void;
  /** The roots of what goes back with the VM. Without them nothing is saved, and only a new VM can go back. */
  readonly saved: readonly object[] | undefined;
  /** Called before a state is saved or restored, to bring what is saved up to date. */
  flush?(): void;
  /** `scheduler.halted` tells of the first end only. This tells of those after the run has gone back from there. */
  onLaterEnd?(ending: Ending): void;
}

/** How long a run keeps the event loop to itself, in real milliseconds. */
const TURN = 8;

function isSameMoment(a: Moment, b: Moment): boolean {
  return a.slice === b.slice && a.fuel === b.fuel && a.depth === b.depth && a.bci === b.bci && a.thrown === b.thrown;
}

/**
 * Records a run under `-XX:+Deterministic -Xint`, and takes it back to where it has been. Make it before the launch,
 * and pause the run only through it.
 */
export class Timeline {
  /** Await it before the launch. */
  readonly isReady: Promise<void>;
  private readonly vm: Runtime;
  private readonly debug: Debugger;
  private readonly options: TimelineOptions;
  private readonly clock: VirtualClock;
  private readonly endOfMain: EndOfMain;
  private readonly states: SavedStates | undefined;
  /** The threads that await the host. */
  private readonly waiting = new Set<JavaThread>();
  private marks: readonly Mark[] = [];
  private events: readonly OutsideEvent[] = [];
  /** Called when the replay in progress has come to the last mark. */
  private onArrival: (() => void) | undefined;
  /** What waits for the end of a slice, or for the VM to stand still. */
  private readonly actions: (() => void)[] = [];
  private isPaused = false;
  private isBreaking = false;
  private hasEnded = false;
  private wasEnding = false;
  /** Real milliseconds: how long the program has run, when it last did, and when it last gave way. */
  private work = 0;
  private activeAt = performance.now();
  private brokeAt = 0;

  constructor(debug: Debugger, options: TimelineOptions) {
    const vm = (this.vm = debug.inspector.vm);
    const { eventLoop } = vm.options;
    if (!(eventLoop instanceof VirtualClock) || vm.compiler)
      throw new Error('a timeline needs -XX:+Deterministic and -Xint');
    this.debug = debug;
    this.options = options;
    this.clock = eventLoop;
    this.clock.start = options.startTime;
    this.endOfMain = new EndOfMain(vm);
    this.states = options.saved && new SavedStates(vm, [...options.saved, this.waiting, this.endOfMain]);
    // No thread may wait for a module to load while the others run on.
    this.isReady = preloadZip(vm);
    // Closures, so that a saved state does not lead here.
    vm.scheduler.observers.push({
      sliceStarted: () => this.sliceStarted(),
      sliceEnded: () => this.sliceEnded(),
    });
    vm.tasks.observer = {
      suspended: (activation, request) => this.suspended(activation, request),
      resumed: (activation) => this.resumed(activation),
    };
  }

  /** Pauses. Call it in the debugger's listener, or through {@link whenStill}. */
  mark(): Mark {
    const mark = { moment: this.debug.moment, time: this.clock.time, events: this.events };
    this.marks = [...this.marks, mark];
    this.isPaused = true;
    this.takeBreak();
    return mark;
  }

  /** Calls back where the run may be marked, or at once if it is paused. */
  whenStill(action: () => void): void {
    this.actions.push(action);
    this.takeBreak();
  }

  proceed(): void {
    this.whenStill(() => {
      this.isPaused = false;
      this.activeAt = performance.now();
    });
  }

  /** Call when a line has been typed. */
  offerInput(): void {
    this.takeBreak();
  }

  collect(): Promise<void> {
    return new Promise((resolve) => this.whenStill(() => resolve(this.record('collection'))));
  }

  /**
   * Puts back the latest saved state before the mark with that index, and calls back while the VM stands there, with
   * no request in force. Then it replays to the mark. Resolves to false, with nothing changed, if there is no state.
   */
  goBack(index: number, onRestored: () => void): Promise<boolean> {
    return new Promise((resolve) =>
      this.whenStill(() => {
        const marks = this.marks.slice(0, index + 1);
        this.options.flush?.();
        const place = this.states?.restore(index, marks[index].events.length);
        if (!place) return resolve(false);
        this.work = place.work;
        this.wasEnding = false;
        this.events = marks[index].events.slice(0, place.events);
        this.debug.cancelRequests();
        onRestored();
        void this.replay(marks).then(() => resolve(true));
      }),
    );
  }

  /** Runs to the last of some marks, which may be those of an earlier run, and pauses there. */
  replay(marks: readonly Mark[]): Promise<void> {
    return new Promise((resolve) => {
      this.marks = marks;
      this.onArrival = resolve;
      this.clock.skipsWaits = true;
      this.isPaused = false;
      this.seek();
      this.takeBreak();
    });
  }

  /** Where a replay must next do something. */
  private get goal(): OutsideEvent | Mark {
    const mark = this.marks[this.marks.length - 1];
    return mark.events.at(this.events.length) ?? mark;
  }

  private seek(): void {
    const { moment } = this.goal;
    if (isSameMoment(moment, this.debug.moment)) return this.whenStill(() => this.arrive());
    this.debug.request({ kind: 'moment', moment }, () => (this.whenStill(() => this.arrive()), true));
  }

  private arrive(): void {
    const { goal, onArrival } = this;
    this.clock.time = goal.time;
    if ('kind' in goal) {
      this.record(goal.kind);
      return this.seek();
    }
    this.clock.skipsWaits = false;
    this.onArrival = undefined;
    this.isPaused = true;
    onArrival?.();
  }

  private record(kind: OutsideEvent['kind']): void {
    this.events = [...this.events, { kind, moment: this.debug.moment, time: this.clock.time }];
    if (kind === 'input') this.options.keyboard.giveLine();
    else this.options.collect();
  }

  private sliceStarted(): void {
    this.activeAt = performance.now();
  }

  /** The host wakes a thread only between turns, which must therefore end where they will in a replay. */
  private sliceEnded(): void {
    const now = performance.now();
    this.work += now - this.activeAt;
    this.activeAt = now;
    const isWanted = this.waiting.size > 0 || this.actions.length > 0 || this.vm.scheduler.ending;
    if (isWanted || now - this.brokeAt > TURN) this.takeBreak();
  }

  private suspended(activation: Activation, request: unknown): void {
    const { thread, threads } = this.vm;
    const isLaunch =
      activation.onResult && thread.activations.length === 0 && thread === threads.all.values().next().value;
    if (isLaunch && request instanceof Call && request.method.name === 'main')
      activation.task = this.endOfMain as unknown as Task;
    const task = generatorOf(activation);
    if (task) this.states?.suspended(task);
    if (!(request instanceof Promise)) return;
    this.waiting.add(thread);
    const settled = (): void => (this.waiting.delete(thread), this.resumed(activation));
    request.then(settled, settled);
  }

  private resumed(activation: Activation): void {
    const task = generatorOf(activation);
    if (task) this.states?.resumed(task);
  }

  /** Ends the scheduler's turn, lets what it has deferred happen, and then does what is due between turns. */
  private takeBreak(): void {
    const { scheduler } = this.vm;
    scheduler.isPaused = true;
    if (this.isBreaking) return;
    this.isBreaking = true;
    // A turn that finds the VM paused cancels its timer.
    scheduler.requestTurn();
    const poll = (): void => (this.clock.deferred > 0 ? this.clock.real.defer(poll) : this.betweenTurns());
    this.clock.real.defer(poll);
  }

  private betweenTurns(): void {
    const { scheduler } = this.vm;
    // A thread that the debugger has interrupted in passing may be where no replay can stop.
    const isStill = (): boolean => this.isPaused || this.debug.moment.depth === 0 || this.onArrival !== undefined;
    if (scheduler.ending) this.noteEnd(scheduler.ending);
    else if (this.isPaused || (isStill() && this.actions.length === 0)) this.saveIfDue();
    const action = isStill() ? this.actions.shift() : undefined;
    const takesInput = !action && !this.isPaused && !this.onArrival && isStill() && this.options.keyboard.isDue;
    if (action) action();
    else if (takesInput && !scheduler.ending) this.takeInput();
    this.isBreaking = false;
    this.brokeAt = performance.now();
    // Whatever they have set off happens first.
    if (action) return this.takeBreak();
    if (this.isPaused || scheduler.ending) return;
    scheduler.isPaused = false;
    scheduler.requestTurn();
  }

  /** The time that the user took has passed for the program too. */
  private takeInput(): void {
    this.clock.advance(performance.now() - this.activeAt);
    this.record('input');
  }

  private noteEnd(ending: Ending): void {
    if (this.wasEnding) return;
    if (this.hasEnded) this.options.onLaterEnd?.(ending);
    this.wasEnding = this.hasEnded = true;
  }

  private saveIfDue(): void {
    const { states, marks, isPaused, work, debug } = this;
    if (!states?.isDue(work, isPaused)) return;
    let mark = marks.length - Number(isPaused);
    if (this.onArrival)
      mark = marks.findLastIndex(({ moment }, i) => i < mark - 1 && moment.slice <= debug.moment.slice) + 1;
    // What has happened since the mark is not a part of it.
    if (isPaused && marks[mark].events.length < this.events.length) return;
    this.options.flush?.();
    states.save({ mark, events: this.events.length, work });
  }
}

function generatorOf({ task }: Activation): Task<unknown> | undefined {
  return task instanceof EndOfMain ? task.rest : task;
}
