import { computed, type ReadonlySignal, signal } from '@preact/signals';
import { proxy, type Remote, wrap } from 'comlink';
import type { Run } from '../seams.ts';
import type { Agent } from './agent/agent.ts';
import type { SteppingState } from './agent/stepping.ts';

export type Phase = 'starting' | SteppingState['mode'] | 'exited' | 'gone';

/** The page's line to one run. */
export class Session {
  readonly run: Run;
  readonly agent: Remote<Agent>;
  readonly stepping = signal<SteppingState | undefined>(undefined);
  /** A VM that is `gone` has been stopped or has failed, and answers no more. */
  readonly phase: ReadonlySignal<Phase>;
  /** Counts what has changed the VM while the program stood still. */
  readonly changes = signal(0);
  readonly failure = signal<string | undefined>(undefined);

  constructor(run: Run) {
    this.run = run;
    this.agent = wrap<Agent>(run.connect());
    this.phase = computed(() => {
      const state = run.state.value;
      if (state === 'stopped' || state === 'failed') return 'gone';
      return state === 'exited' ? state : (this.stepping.value?.mode ?? 'starting');
    });
    void this.ask((agent) => agent.subscribe(proxy((state) => void (this.stepping.value = state))));
  }

  /** Changes when ids no longer name the objects that they did. */
  get identity(): [Session, number] {
    return [this, this.stepping.value?.rewinds ?? 0];
  }

  /** Undefined if the VM's side fails, which the panels then show. */
  async ask<T>(question: (agent: Remote<Agent>) => Promise<T>): Promise<T | undefined> {
    try {
      return await question(this.agent);
    } catch (error) {
      this.failure.value = (error as Error).message;
      return undefined;
    }
  }
}
