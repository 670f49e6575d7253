import { signal } from '@preact/signals';
import { orOffline } from '../project/refusal.ts';
import type { Run } from '../seams.ts';
import type { FromWorker, Input, RunMessage, RunSpec } from './protocol.ts';
import type { VmWorker } from './workers.ts';

/** In milliseconds. A VM answers between two slices of time, unless a collector has hung it. */
const LONGEST_SILENCE = 4000;
/** A longer run may have filled memory, which only the end of its worker is sure to give back. */
const BRIEF_RUN = 2000;

/** A project's own collector is JavaScript, which may have come in a link. */
export const runsForeignCode = ({ files, settings }: RunSpec): boolean => Object.hasOwn(files, settings.collector);

/** One run, with a worker to itself. */
export class Execution implements Run {
  readonly spec: RunSpec;
  readonly state = signal<Run['state']['value']>('starting');
  /** All its input so far, for a replay. */
  readonly typed: Input[];
  private readonly worker: VmWorker;
  private readonly listener: (message: FromWorker) => void;
  private port: MessagePort | undefined;
  private isBrief = false;
  private stopping: Promise<void> | undefined;

  constructor(
    worker: VmWorker,
    { spec, request, typed, relay }: Omit<RunMessage, 'type' | 'port'>,
    listener: (message: FromWorker) => void,
  ) {
    this.spec = spec;
    this.typed = [...typed];
    this.worker = worker;
    this.listener = listener;
    let startedAt = 0;
    worker.onMessage = (message) => {
      if (message.type === 'started') startedAt = performance.now();
      if (message.type === 'exited') this.isBrief = performance.now() - startedAt < BRIEF_RUN;
      if (message.type === 'display') void this.showWindows(message.port);
      listener(message);
      if (message.type === 'started') this.state.value = 'running';
      if (message.type === 'exited' || message.type === 'failed') this.state.value = message.type;
    };
    const channel = request && new MessageChannel();
    this.port = channel?.port1;
    worker.send({ type: 'run', spec, request, port: channel?.port2, typed: [...typed], relay });
  }

  /** Whether it has exited, and has left its worker fit for another run, which starts sooner than in a new one. */
  get leavesWorker(): boolean {
    return this.isBrief && !this.port && !this.stopping && !this.worker.hasEnded && !runsForeignCode(this.spec);
  }

  /** In place of {@link stop}, if it {@link leavesWorker}. */
  giveUpWorker(): VmWorker {
    this.stopping = Promise.resolve();
    this.state.value = 'stopped';
    this.worker.onMessage = () => {};
    this.worker.send({ type: 'clear' });
    return this.worker;
  }

  connect(): MessagePort {
    if (!this.port) {
      const { port1, port2 } = new MessageChannel();
      this.port = port1;
      this.worker.send({ type: 'watch', port: port2 });
    }
    return this.port;
  }

  type(text: Input): void {
    this.typed.push(text);
    this.worker.send({ type: 'input', text });
  }

  /** Resolves once the listener has had the last of the program's files. */
  stop(): Promise<void> {
    const { worker, state } = this;
    this.stopping ??= new Promise((resolve) => {
      const end = (): void => (worker.end(), resolve());
      if (state.peek() !== 'running') return end();
      const timer = setTimeout(end, LONGEST_SILENCE);
      worker.onMessage = (message) => {
        if (message.type === 'files') this.listener(message);
        if (message.type === 'stopping') clearTimeout(timer);
        if (message.type === 'stopped' || message.type === 'failed') end();
      };
      worker.send({ type: 'stop' });
    });
    state.value = 'stopped';
    return this.stopping;
  }

  private async showWindows(port: MessagePort): Promise<void> {
    try {
      (await orOffline(import('../ui/desktop.ts'))).showDesktop(port, this.state);
    } catch (error) {
      this.worker.end();
      this.worker.onMessage({ type: 'failed', message: (error as Error).message });
    }
  }
}
