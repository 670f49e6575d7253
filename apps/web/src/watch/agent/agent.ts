import { Inspector } from '@tazza/inspect';
import * as views from '@tazza/inspect/views';
import type { SourceLine } from '../../seams.ts';
import { type DataAreas, type Focus, shownThread, viewDataAreas } from './data-areas.ts';
import { type DebugPlan, type Step, Stepping, type SteppingState } from './stepping.ts';

export interface LoadingView extends ReturnType<typeof views.viewClasses> {
  readonly loaders: views.LoaderView;
  readonly events: readonly views.ClassEvent[];
}

export interface MapsView {
  readonly now: views.HeapMap;
  readonly last: views.MappedPause | undefined;
}

export interface JitView {
  readonly isOn: boolean;
  readonly hot: readonly views.HotMethod[];
  readonly entries: readonly views.CompilerEntry[];
}

const SAMPLE_MILLISECONDS = 250;

/** The panels' side in the VM's worker. Its methods run between the VM's slices. */
export class Agent {
  private readonly inspector: Inspector;
  private readonly paths: readonly string[];
  private readonly stepping: Stepping;
  private readonly classLog: views.ClassLog;
  private readonly memoryLog: views.MemoryLog;
  private readonly compilationLog: views.CompilationLog;
  private sampler: ReturnType<typeof setInterval> | undefined;

  constructor(vm: Inspector['vm'], paths: readonly string[], plan: DebugPlan | undefined) {
    const inspector = (this.inspector = new Inspector(vm));
    this.paths = paths;
    this.classLog = new views.ClassLog(inspector);
    this.memoryLog = new views.MemoryLog(inspector);
    this.compilationLog = new views.CompilationLog(inspector);
    this.stepping = new Stepping(inspector, paths, () => this.memoryLog.collect(), plan);
  }

  subscribe(listener: (state: SteppingState) => void): void {
    this.stepping.onChange = listener;
    listener(this.stepping.state);
  }

  /** With no panel open, nothing listens to the VM. */
  setPanel(panel: string | undefined): void {
    clearInterval(this.sampler);
    for (const log of [this.classLog, this.memoryLog, this.compilationLog]) {
      if (panel === undefined) log.stop();
      else log.resume();
    }
    this.memoryLog.mapsPauses = panel === 'monitor';
    if (panel !== undefined) this.sampler = setInterval(() => this.sample(), SAMPLE_MILLISECONDS);
  }

  setBreakpoints(lines: readonly SourceLine[]): void {
    this.stepping.setBreakpoints(lines);
  }

  pause(): void {
    this.stepping.pause();
  }

  proceed(): void {
    this.stepping.proceed();
  }

  /** In the thread that the panels show. */
  step(step: Step, picked: number | undefined): void {
    const including = picked ?? this.stepping.state.thread;
    const thread = shownThread(views.viewThreads(this.inspector, { frames: 0, including }).threads, including);
    if (thread) this.stepping.step(step, thread.id);
  }

  performGc(): void {
    this.stepping.performGc();
  }

  dataAreas(focus: Focus): DataAreas {
    const { mode, thread, history } = this.stepping.state;
    const isPaused = mode === 'paused';
    const hasStepped = isPaused && history.at(-1)?.reason === 'step';
    const picked = { ...focus, thread: focus.thread ?? (isPaused ? thread : undefined) };
    return viewDataAreas(this.inspector, this.paths, picked, hasStepped && picked.thread === thread);
  }

  classes(query: views.ClassQuery): ReturnType<typeof views.viewClasses> {
    return views.viewClasses(this.inspector, query);
  }

  classDetails(key: string): views.ClassView | undefined {
    return views.viewClass(this.inspector, key);
  }

  loading(query: views.ClassQuery, withJdk: boolean): LoadingView {
    const { inspector, classLog } = this;
    return { ...this.classes(query), loaders: views.viewLoaders(inspector), events: classLog.events(withJdk) };
  }

  memory(): views.MemoryView {
    this.memoryLog.sample();
    return this.memoryLog.view();
  }

  maps(): MapsView {
    return { now: views.viewHeapMap(this.inspector), last: this.memoryLog.lastMappedPause };
  }

  jit(withJdk: boolean): JitView {
    const log = this.compilationLog;
    return { isOn: log.isJitOn, hot: log.hotMethods(withJdk), entries: log.entries(withJdk) };
  }

  compiled(number: number): Promise<views.CompiledView | undefined> {
    return this.compilationLog.viewCompiled(number);
  }

  private sample(): void {
    if (!this.inspector.vm.scheduler.ending && this.stepping.state.mode !== 'paused') this.memoryLog.sample();
  }
}
