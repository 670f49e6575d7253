import { Inspector } from '@tazza/inspect';
import * as views from '@tazza/inspect/views';
import type { SourceLine, WatchTarget } from '../../seams.ts';
import { type DataAreas, type Focus, shownThread, viewDataAreas } from './data-areas.ts';
import { type Step, Stepping, type SteppingState } from './stepping.ts';

export interface LoadingView extends ReturnType<typeof views.viewClasses> {
  readonly loaders: views.LoaderView;
  readonly events: readonly views.ClassEvent[];
}

export interface MapsView {
  readonly now: views.HeapMap;
  /** The milliseconds that drawing it took from the program. */
  readonly cost: number;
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
  private panel: string | undefined;
  private sampler: ReturnType<typeof setInterval> | undefined;

  constructor(target: WatchTarget) {
    const inspector = (this.inspector = new Inspector(target.vm.runtime));
    this.paths = target.spec.sources;
    this.classLog = new views.ClassLog(inspector);
    this.memoryLog = new views.MemoryLog(inspector);
    this.compilationLog = new views.CompilationLog(inspector);
    this.stepping = new Stepping(inspector, target, {
      all: [this.classLog, this.memoryLog, this.compilationLog],
      collect: () => this.memoryLog.collect(),
      onRestored: () => this.setPanel(this.panel),
    });
  }

  /** Resolves once the program may start. */
  async ready(): Promise<void> {
    await this.stepping.recording?.timeline.isReady;
  }

  subscribe(listener: (state: SteppingState) => void): void {
    this.stepping.onChange = listener;
    listener(this.stepping.state);
  }

  /** With no panel open, nothing listens to the VM. */
  setPanel(panel: string | undefined): void {
    this.panel = panel;
    clearInterval(this.sampler);
    for (const log of [this.classLog, this.memoryLog, this.compilationLog]) {
      if (panel === undefined) log.stop();
      else log.resume();
    }
    this.memoryLog.mapsPauses = panel === 'monitor';
    if (panel !== undefined) this.sampler = setInterval(() => this.sample(), SAMPLE_MILLISECONDS);
  }

  setBreakpoints(lines: readonly SourceLine[]): readonly SourceLine[] {
    return this.stepping.setBreakpoints(lines);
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

  goBack(index: number): Promise<boolean> {
    return this.stepping.goBack(index);
  }

  performGc(): Promise<void> {
    return this.stepping.performGc();
  }

  dataAreas(focus: Focus): DataAreas {
    const { mode, thread, history } = this.stepping.state;
    const stop = mode === 'paused' ? { thread, hasStepped: history.at(-1)?.reason === 'step' } : undefined;
    return viewDataAreas(this.inspector, this.paths, focus, stop);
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
    const start = performance.now();
    const now = views.viewHeapMap(this.inspector);
    return { now, cost: performance.now() - start, last: this.memoryLog.lastMappedPause };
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
