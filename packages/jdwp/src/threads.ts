import type { Debugger, InspectedThread, Invocation, Outcome } from '@tazza/inspect';
import { JdwpError } from './constants.ts';

/** What one debugger has suspended, and the calls that it has threads make. */
export class Threads {
  private readonly debugger: Debugger;
  /** The ids of the threads that an event has stopped, which are those that may call methods. */
  private readonly atEvents = new Set<number>();
  private readonly invoking = new Set<number>();
  /** Objects that the debugger has been shown since it stopped something. They stay until it resumes. */
  private shown: Set<number> | undefined;
  private isReleased = false;

  constructor(debug: Debugger) {
    this.debugger = debug;
  }

  noteShown(id: number): void {
    if (!this.shown || this.shown.has(id)) return;
    this.shown.add(id);
    this.debugger.inspector.ids.pin(id);
  }

  countOf(view: InspectedThread): number {
    return this.debugger.suspension.countOf(view);
  }

  requireSuspended(view: InspectedThread): InspectedThread {
    if (this.countOf(view) === 0) throw new JdwpError('THREAD_NOT_SUSPENDED');
    return view;
  }

  /** With no thread, all. */
  suspend(view?: InspectedThread): void {
    this.shown ??= new Set();
    if (!view) this.debugger.suspension.suspendAll();
    else this.debugger.suspension.suspend(view);
  }

  resume(view?: InspectedThread): void {
    this.letRun(view);
    const { inspector } = this.debugger;
    for (const id of this.atEvents) {
      const isRunning = inspector.ids.addressOf(id) === 0 || this.countOf(inspector.thread(id)) === 0;
      if (isRunning && !this.invoking.has(id)) this.atEvents.delete(id);
    }
    this.forgetShown();
    if (this.atEvents.size > 0 || this.debugger.suspension.areAllSuspended) this.shown = new Set();
  }

  stopAtEvent(view: InspectedThread | undefined, stopsAll: boolean): void {
    if (view) this.atEvents.add(view.id);
    this.suspend(stopsAll ? undefined : view);
  }

  /** The threads run for as long as the call takes: one of them, or all. */
  invoke(view: InspectedThread, call: Invocation, isAlone: boolean, done: (outcome: Outcome) => void): void {
    if (this.invoking.has(view.id)) throw new JdwpError('ALREADY_INVOKING');
    if (!this.atEvents.has(view.id)) throw new JdwpError('INVALID_THREAD');
    const resumed = isAlone ? view : undefined;
    this.debugger.interventions.invoke(view, call, (outcome) => {
      this.invoking.delete(view.id);
      if (this.isReleased) return;
      this.suspend(resumed);
      done(outcome);
    });
    this.invoking.add(view.id);
    this.letRun(resumed);
  }

  /** The debugger has gone. */
  release(): void {
    this.isReleased = true;
    this.forgetShown();
    this.debugger.suspension.reset();
  }

  private letRun(view: InspectedThread | undefined): void {
    if (!view) this.debugger.suspension.resumeAll();
    else this.debugger.suspension.resume(view);
  }

  private forgetShown(): void {
    for (const id of this.shown ?? []) this.debugger.inspector.ids.unpin(id);
    this.shown = undefined;
  }
}
