import {
  type DebugEvent,
  Debugger,
  type Hit,
  type InspectedThread,
  type Inspector,
  type JavaClass,
  type Request,
  type RequestSpec,
} from '@tazza/inspect';
import { describeThrowable, isOfProgram, sourcePathOf } from '@tazza/inspect/views';
import type { Mark } from '@tazza/vm/replay';
import type { SourceLine, WatchTarget } from '../../seams.ts';
import { Recording } from './recording.ts';
import { baseName, findSource, linesWithCode } from './sources.ts';

type StepSpec = Extract<RequestSpec, { kind: 'step' }>;

export interface Stop {
  readonly reason: 'start' | 'step' | 'breakpoint' | 'pause' | 'exception';
  readonly exception?: string;
  /** In a run that can go back. */
  readonly mark?: Mark;
}

/** What a run with breakpoints or steps begins with. It can go back only if it is deterministic. */
export interface DebugPlan {
  readonly breakpoints: readonly SourceLine[];
  /** Of its clock, which also seeds `new Random()`. */
  readonly startTime: number;
  readonly pausesAtStart?: boolean;
  /** The stops of an earlier run. This one goes straight to the last. */
  readonly history?: readonly Stop[];
}

export interface SteppingState {
  readonly mode: 'running' | 'replaying' | 'paused';
  /** The last is where it is paused. Only a deterministic run keeps more than that. */
  readonly history: readonly Stop[];
  /** Undefined unless the run can go back. */
  readonly startTime: number | undefined;
  /** The id of the thread that came to the stop. */
  readonly thread: number | undefined;
  /** How often it has gone back. Objects may then get other ids. */
  readonly rewinds: number;
}

export interface Step extends Pick<StepSpec, 'size' | 'depth'> {
  readonly entersJdk: boolean;
}

/** What stepping needs of the panels' side. */
export interface Logs {
  collect(): void;
  /** They go back with the VM. */
  readonly all: readonly object[];
  onRestored(): void;
}

/** Pauses, steps and replays a run. It makes no debugger, which slows the VM, until one is needed. */
export class Stepping {
  state: SteppingState;
  onChange: ((state: SteppingState) => void) | undefined;
  readonly recording: Recording | undefined;
  private readonly inspector: Inspector;
  private readonly target: WatchTarget;
  private readonly logs: Logs;
  private made: Debugger | undefined;
  private codeLines: Map<string, number[]> | undefined;
  private lines: readonly SourceLine[] = [];
  private breakpoints: Request[] = [];
  /** The requests that end at the next stop. */
  private transient: Request[] = [];
  /** The ids of the exceptions that have been found uncaught. A `finally` throws them again. */
  private readonly uncaught = new Set<number>();

  constructor(inspector: Inspector, target: WatchTarget, logs: Logs) {
    this.inspector = inspector;
    this.target = target;
    this.logs = logs;
    const plan = target.data as DebugPlan | undefined;
    const canGoBack = target.parts.options.flags.get('Deterministic') === 'true';
    const { history = [], startTime } = (canGoBack && plan) || {};
    this.state = {
      mode: history.length > 0 ? 'replaying' : 'running',
      history,
      startTime,
      thread: undefined,
      rewinds: 0,
    };
    if (!plan) return;
    const options = { startTime: plan.startTime, collect: logs.collect, saved: [...logs.all, this.uncaught] };
    if (canGoBack) this.recording = new Recording(this.debugger, target, options);
    this.stopAtUncaught();
    this.setBreakpoints(plan.breakpoints);
    if (plan.pausesAtStart) this.transient.push(this.debugger.request({ kind: 'classPrepare' }));
    if (history.length > 0)
      void this.recording?.timeline.replay(history.map(({ mark }) => mark as Mark)).then(() => this.arrive());
  }

  private get debugger(): Debugger {
    return (this.made ??= new Debugger(this.inspector, (hits) => this.handle(hits)));
  }

  /** Returns where each has been set: on the next line that has code, or else on the last. */
  setBreakpoints(wanted: readonly SourceLine[]): readonly SourceLine[] {
    const { spec } = this.target;
    const paths = spec.sources;
    for (const request of this.breakpoints) request.cancel();
    this.lines = wanted.map(({ path, line }) => {
      const lines = (this.codeLines ??= linesWithCode(spec)).get(path) ?? [];
      return { path, line: lines.find((other) => other >= line) ?? lines.at(-1) ?? line };
    });
    this.breakpoints = this.lines.map(({ path, line }) => {
      const within = (type: JavaClass): boolean => isOfProgram(type) && findSource(paths, sourcePathOf(type)) === path;
      const request = { kind: 'line', sourceFile: baseName(path), line, within } as const;
      return this.debugger.request(request, () => this.state.mode !== 'replaying');
    });
    return this.lines;
  }

  pause(): void {
    const pause = (): void => {
      if (this.state.mode === 'running' && !this.inspector.vm.scheduler.ending)
        this.stop({ reason: 'pause' }, undefined);
    };
    if (this.recording) this.recording.timeline.whenStill(pause);
    else pause();
  }

  proceed(): void {
    if (this.state.mode !== 'paused') return;
    this.change({ mode: 'running' });
    (this.recording?.timeline ?? this.debugger).proceed();
  }

  step({ size, depth, entersJdk }: Step, thread: number): void {
    if (this.state.mode !== 'paused') return;
    const stopsIn: StepSpec['stopsIn'] = (method) => !method.isHidden && (entersJdk || isOfProgram(method.holder));
    const spec = { kind: 'step', thread: this.inspector.thread(thread), size, depth, stopsIn } as const;
    this.transient.push(this.debugger.request(spec));
    this.proceed();
  }

  /** To the stop with that index. False if no saved state lies before it, so that a new run must go there. */
  async goBack(index: number): Promise<boolean> {
    const { mode, history, rewinds } = this.state;
    if (!this.recording || mode === 'replaying' || index >= history.length) return true;
    this.change({ mode: 'replaying' });
    const isBack = await this.recording.goBack(index, () => {
      this.transient = [];
      this.stopAtUncaught();
      this.setBreakpoints(this.lines);
      this.logs.onRestored();
      this.change({ history: history.slice(0, index + 1), rewinds: rewinds + 1 });
    });
    if (isBack) this.arrive();
    return isBack;
  }

  async performGc(): Promise<void> {
    if (this.state.mode !== 'replaying') await (this.recording?.timeline ?? this.logs).collect();
  }

  private stopAtUncaught(): void {
    this.debugger.request({ kind: 'exception' }, (event) => {
      if (event.kind !== 'exception' || this.uncaught.has(event.exception)) return false;
      if (!this.debugger.isUncaught(event.exception)) return false;
      this.uncaught.add(event.exception);
      return this.state.mode !== 'replaying';
    });
  }

  private handle(hits: readonly Hit[]): void {
    if (this.state.mode === 'replaying') return;
    const events = hits.map(({ event }) => event);
    const find = <Kind extends DebugEvent['kind']>(kind: Kind): (DebugEvent & { kind: Kind }) | undefined =>
      events.find((event): event is DebugEvent & { kind: Kind } => event.kind === kind);
    const [thrown, prepared] = [find('exception'), find('classPrepare')];
    const [{ thread }] = events;
    if (thrown) {
      this.stop({ reason: 'exception', exception: describeThrowable(this.inspector, thrown.exception) }, thread);
    } else if (prepared) {
      const methods = isOfProgram(prepared.javaClass) ? prepared.javaClass.methods.filter(({ code }) => code) : [];
      for (const method of methods) this.transient.push(this.debugger.request({ kind: 'breakpoint', method, bci: 0 }));
    } else if (hits.some(({ request }) => this.breakpoints.includes(request))) {
      this.stop({ reason: 'breakpoint' }, thread);
    } else {
      this.stop({ reason: find('step') ? 'step' : 'start' }, thread);
    }
  }

  private arrive(): void {
    const { inspector, state } = this;
    const thread = state.history.at(-1)?.reason === 'pause' ? undefined : inspector.viewOf(inspector.vm.thread).id;
    this.target.program.flush();
    this.change({ mode: 'paused', thread });
  }

  private stop(why: Omit<Stop, 'mark'>, thread: InspectedThread | undefined): void {
    for (const request of this.transient.splice(0)) request.cancel();
    const mark = this.recording?.timeline.mark();
    if (!mark) this.debugger.pause();
    this.target.program.flush();
    this.change({
      mode: 'paused',
      thread: thread?.id,
      history: [...(mark ? this.state.history : []), { ...why, mark }],
    });
  }

  private change(changes: Partial<SteppingState>): void {
    this.state = { ...this.state, ...changes };
    this.onChange?.(this.state);
  }
}
