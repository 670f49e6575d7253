import {
  type DebugEvent,
  Debugger,
  type Hit,
  type InspectedThread,
  type Inspector,
  type JavaClass,
  type Moment,
  type Request,
  type RequestSpec,
} from '@tazza/inspect';
import { describeThrowable, isOfProgram, sourcePathOf } from '@tazza/inspect/views';
import type { SourceLine } from '../../seams.ts';
import { baseName, findSource } from './sources.ts';

type StepSpec = Extract<RequestSpec, { kind: 'step' }>;

/** A point that a replay can find again. */
interface Position {
  readonly moment: Moment;
  /** Set between a throw and its handling, where no instruction is next: which uncaught exception it is, from 1. */
  readonly uncaught?: number;
}

export interface Stop extends Position {
  readonly reason: 'start' | 'step' | 'breakpoint' | 'pause' | 'exception';
  readonly exception?: string;
  /** Where Perform GC was pressed before. A replay must collect there too. */
  readonly collections: readonly Position[];
}

/** What a deterministic run begins with. */
export interface DebugPlan {
  readonly breakpoints: readonly SourceLine[];
  readonly pausesAtStart?: boolean;
  /** The stops of an earlier run. This one goes straight to the last. */
  readonly history?: readonly Stop[];
}

export interface SteppingState {
  readonly mode: 'running' | 'replaying' | 'paused';
  /** The last is where it is paused. Only a deterministic run keeps more than that. */
  readonly history: readonly Stop[];
  readonly isReplayable: boolean;
  /** The id of the thread that came to the stop. */
  readonly thread: number | undefined;
}

export interface Step extends Pick<StepSpec, 'size' | 'depth'> {
  readonly entersJdk: boolean;
}

/** Pauses, steps and replays a run. It makes no debugger, which slows the VM, until one is needed. */
export class Stepping {
  state: SteppingState;
  onChange: ((state: SteppingState) => void) | undefined;
  private readonly inspector: Inspector;
  private readonly paths: readonly string[];
  private readonly collect: () => void;
  private made: Debugger | undefined;
  private breakpoints: Request[] = [];
  /** The requests that end at the next stop. */
  private transient: Request[] = [];
  private collections: readonly Position[] = [];
  /** What a replay has yet to come to: its collections, and then its stop. */
  private ahead: Position[] = [];
  private uncaught = 0;

  constructor(inspector: Inspector, paths: readonly string[], collect: () => void, plan: DebugPlan | undefined) {
    this.inspector = inspector;
    this.paths = paths;
    this.collect = collect;
    const history = plan?.history ?? [];
    const target = history.at(-1);
    this.state = { mode: target ? 'replaying' : 'running', history, isReplayable: !!plan, thread: undefined };
    if (!plan) return;
    this.debugger.request({ kind: 'exception' }, (event) => this.isUncaught(event));
    this.setBreakpoints(plan.breakpoints);
    if (plan.pausesAtStart) this.transient.push(this.debugger.request({ kind: 'classPrepare' }));
    if (!target) return;
    this.collections = target.collections;
    this.ahead = [...target.collections, target];
    this.seek();
  }

  private get debugger(): Debugger {
    return (this.made ??= new Debugger(this.inspector, (hits) => this.handle(hits)));
  }

  private get position(): Position {
    const { mode, history } = this.state;
    return { moment: this.debugger.moment, uncaught: mode === 'paused' ? history.at(-1)?.uncaught : undefined };
  }

  setBreakpoints(lines: readonly SourceLine[]): void {
    for (const request of this.breakpoints) request.cancel();
    this.breakpoints = lines.map(({ path, line }) => {
      const within = (type: JavaClass): boolean =>
        isOfProgram(type) && findSource(this.paths, sourcePathOf(type)) === path;
      const spec = { kind: 'line', sourceFile: baseName(path), line, within } as const;
      return this.debugger.request(spec, () => this.state.mode !== 'replaying');
    });
  }

  pause(): void {
    if (this.state.mode === 'running') this.stop({ reason: 'pause' }, undefined);
  }

  proceed(): void {
    if (this.state.mode !== 'paused') return;
    this.change({ mode: 'running' });
    this.debugger.proceed();
  }

  step({ size, depth, entersJdk }: Step, thread: number): void {
    if (this.state.mode !== 'paused') return;
    const stopsIn: StepSpec['stopsIn'] = (method) => !method.isHidden && (entersJdk || isOfProgram(method.holder));
    const spec = { kind: 'step', thread: this.inspector.thread(thread), size, depth, stopsIn } as const;
    this.transient.push(this.debugger.request(spec));
    this.proceed();
  }

  performGc(): void {
    if (this.state.mode === 'replaying') return;
    if (this.state.isReplayable) this.collections = [...this.collections, this.position];
    this.collect();
  }

  /** The VM calls Java to load and link, and may turn what that throws into an exception that the program catches. */
  private isUncaught(event: DebugEvent): boolean {
    if (event.kind !== 'exception' || event.catchLocation) return false;
    const [main] = this.inspector.vm.threads.all.values();
    const thread = event.thread.require();
    return thread.activations.length <= Number(thread === main);
  }

  private handle(hits: readonly Hit[]): void {
    const events = hits.map(({ event }) => event);
    const find = <Kind extends DebugEvent['kind']>(kind: Kind): (DebugEvent & { kind: Kind }) | undefined =>
      events.find((event): event is DebugEvent & { kind: Kind } => event.kind === kind);
    const [thrown, prepared] = [find('exception'), find('classPrepare')];
    const [{ thread }] = events;
    if (thrown) this.uncaught++;
    if (this.state.mode === 'replaying') {
      if (find('moment') || (thrown && this.ahead[0].uncaught === this.uncaught)) this.arrive(thread);
    } else if (thrown) {
      const exception = describeThrowable(this.inspector, thrown.exception);
      this.stop({ reason: 'exception', exception, uncaught: this.uncaught }, thread);
    } else if (prepared) {
      const methods = isOfProgram(prepared.javaClass) ? prepared.javaClass.methods.filter(({ code }) => code) : [];
      for (const method of methods) this.transient.push(this.debugger.request({ kind: 'breakpoint', method, bci: 0 }));
    } else if (hits.some(({ request }) => this.breakpoints.includes(request))) {
      this.stop({ reason: 'breakpoint' }, thread);
    } else {
      this.stop({ reason: find('step') ? 'step' : 'start' }, thread);
    }
  }

  private seek(): void {
    const [{ moment, uncaught }] = this.ahead;
    if (uncaught === undefined) this.debugger.request({ kind: 'moment', moment });
  }

  private arrive(thread: InspectedThread | undefined): void {
    const keyOf = ({ moment, uncaught }: Position): string => JSON.stringify(uncaught ?? moment);
    const here = keyOf(this.ahead[0]);
    while (this.ahead.length > 1 && keyOf(this.ahead[0]) === here) {
      this.ahead.shift();
      this.collect();
    }
    if (keyOf(this.ahead[0]) !== here) return this.seek();
    this.debugger.pause();
    this.change({ mode: 'paused', thread: this.state.history.at(-1)?.reason === 'pause' ? undefined : thread?.id });
  }

  private stop(why: Pick<Stop, 'reason' | 'exception' | 'uncaught'>, thread: InspectedThread | undefined): void {
    const { state, collections } = this;
    for (const request of this.transient.splice(0)) request.cancel();
    this.debugger.pause();
    const stop = { ...why, moment: this.debugger.moment, collections };
    this.change({ mode: 'paused', thread: thread?.id, history: [...(state.isReplayable ? state.history : []), stop] });
  }

  private change(changes: Partial<SteppingState>): void {
    this.state = { ...this.state, ...changes };
    this.onChange?.(this.state);
  }
}
