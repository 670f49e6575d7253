import { signal } from '@preact/signals';
import type { Run, WatchRequest } from '../seams.ts';
import type { FromWorker, Input, RunSpec } from './protocol.ts';
import type { VmWorker } from './workers.ts';

/** In milliseconds. A VM answers between two slices of time, unless a collector has hung it. */
const LONGEST_SILENCE = 4000;

/** One run, in a worker of its own. */
export class Execution implements Run {
  readonly spec: RunSpec;
  readonly state = signal<Run['state']['value']>('starting');
  /** All its input so far, for a replay. */
  readonly typed: Input[];
  private readonly worker: VmWorker;
  private readonly listener: (message: FromWorker) => void;
  private port: MessagePort | undefined;
  private stopping: Promise<void> | undefined;

  constructor(
    worker: VmWorker,
    { spec, request, typed }: { spec: RunSpec; request: WatchRequest | undefined; typed: readonly Input[] },
    listener: (message: FromWorker) => void,
  ) {
    this.spec = spec;
    this.typed = [...typed];
    this.worker = worker;
    this.listener = listener;
    worker.onMessage = (message) => {
      listener(message);
      if (message.type === 'started') this.state.value = 'running';
      if (message.type === 'exited' || message.type === 'failed') this.state.value = message.type;
    };
    const channel = request && new MessageChannel();
    this.port = channel?.port1;
    worker.send({ type: 'run', spec, request, port: channel?.port2, typed: [...typed] });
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
}
