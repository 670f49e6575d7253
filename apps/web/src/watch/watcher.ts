import { computed, effect, signal } from '@preact/signals';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { SourceLine, WatchHost, WatchRequest } from '../seams.ts';
import type { DebugPlan, Step, SteppingState, Stop } from './agent/stepping.ts';
import { Edits } from './edits.ts';
import { Session } from './session.ts';

export const PANELS = {
  step: 'Step',
  'method-area': 'Method area',
  loading: 'Class loading',
  monitor: 'Monitor',
  jit: 'JIT',
} as const;
export type PanelId = keyof typeof PANELS;

/** What the panels share, and what their buttons do. */
export class Watcher {
  readonly host: WatchHost;
  readonly session = signal<Session | undefined>(undefined);
  readonly panel = computed(() => {
    const id = this.host.panel.value;
    return id === undefined || id in PANELS ? (id as PanelId | undefined) : 'step';
  });
  readonly stepSize = signal<Step['size']>('line');
  readonly entersJdk = signal(false);
  /** What the user has picked since the last stop. */
  readonly picked = signal<{ thread?: number; position?: number }>({});
  /** The key of the class in the method area's panel. */
  readonly shownClass = signal<string | undefined>(undefined);

  /** The stops that going back would leave, the last being where it leads. */
  readonly earlierStops = computed<readonly Stop[]>(() => {
    const { stepping, phase } = this.session.value ?? {};
    const state = stepping?.value;
    if (!state?.startTime || phase?.value === 'replaying') return [];
    return phase?.value === 'paused' ? state.history.slice(0, -1) : state.history;
  });

  /** How the sources have changed since the run began. */
  readonly edits = computed(
    () => new Edits(this.session.value?.run.spec.files ?? {}, (path) => this.host.textOf(path)),
  );

  constructor(host: WatchHost) {
    this.host = host;
    effect(() => {
      const run = host.run.value;
      const isWanted = this.panel.value !== undefined || host.breakpoints.value.length > 0;
      if (run === this.session.peek()?.run) return;
      this.session.value = run && isWanted ? new Session(run) : undefined;
      this.picked.value = {};
    });
    effect(() => {
      const [panel, session] = [this.panel.value, this.session.value];
      if (!session) return;
      session.failure.value = undefined;
      void session.ask((agent) => agent.setPanel(panel));
    });
    effect(() => void this.sendBreakpoints(host.breakpoints.value, this.edits.value));
    effect(() => {
      host.isPaused.value = this.session.value?.phase.value === 'paused';
    });
    effect(() => {
      const session = this.session.value;
      if (session?.stepping.value?.mode !== 'paused' || session.phase.value !== 'paused') return;
      this.picked.value = {};
      if (host.panel.peek() === undefined) host.panel.value = 'step';
    });
  }

  requestFor(): WatchRequest | undefined {
    if (this.host.breakpoints.value.length > 0) return this.plan({});
    return this.panel.value === undefined ? undefined : {};
  }

  debug(): void {
    void this.host.start(this.plan({ pausesAtStart: true }));
  }

  async back(): Promise<void> {
    const [session, history] = [this.session.value, this.earlierStops.value];
    if (!session) return;
    const { startTime } = session.stepping.value as SteppingState;
    const isBack = session.phase.value !== 'gone' && (await session.ask((agent) => agent.goBack(history.length - 1)));
    if (isBack || session !== this.session.value) return;
    const breakpoints = this.host.breakpoints.value.flatMap((at) => this.edits.value.inRun(at) ?? []);
    this.host.replay(this.plan({ history, startTime, breakpoints }));
  }

  step(depth: Step['depth']): void {
    const { thread } = this.picked.value;
    const step = { depth, size: this.stepSize.value, entersJdk: this.entersJdk.value };
    void this.session.value?.ask((agent) => agent.step(step, thread));
  }

  async performGc(): Promise<void> {
    const session = this.session.value;
    if (!session) return;
    await session.ask((agent) => agent.performGc());
    session.changes.value++;
  }

  showClass(key: string): void {
    this.shownClass.value = key;
    this.host.panel.value = 'method-area';
  }

  /** One that the VM has set on another line moves there. One on a line that is new has no code yet. */
  private async sendBreakpoints(all: readonly SourceLine[], edits: Edits): Promise<void> {
    const known = all.filter((at) => edits.inRun(at));
    const set = await this.session.value?.ask((agent) =>
      agent.setBreakpoints(known.flatMap((at) => edits.inRun(at) ?? [])),
    );
    if (!set || all !== this.host.breakpoints.peek() || edits !== this.edits.peek()) return;
    const keyOf = ({ path, line }: SourceLine): string => `${line} ${path}`;
    const moved = all.map((at) => (known.includes(at) && edits.inEditor(set[known.indexOf(at)])) || at);
    if (moved.some((at, index) => keyOf(at) !== keyOf(all[index])))
      this.host.breakpoints.value = [...new Map(moved.map((at) => [keyOf(at), at])).values()];
  }

  /** Only an interpreted run keeps its schedule whatever the breakpoints and steps, which going back relies on. */
  private plan(plan: Partial<DebugPlan>): WatchRequest {
    const data: DebugPlan = { breakpoints: this.host.breakpoints.value, startTime: Date.now(), ...plan };
    return { flags: { Deterministic: 'true' }, jit: false, data };
  }
}

export const WatcherContext = createContext<Watcher | undefined>(undefined);

export function useWatcher(): Watcher {
  return useContext(WatcherContext) as Watcher;
}
