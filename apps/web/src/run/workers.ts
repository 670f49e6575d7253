import { computed, signal } from '@preact/signals';
import type { Group } from '@tazza/vm/browser';
import type { FromWorker, ToWorker } from './protocol.ts';

export interface Progress {
  loaded: number;
  total: number;
}

/** The page's end of a worker. After a failure it is of no more use. */
export class VmWorker {
  onMessage: (message: FromWorker) => void = () => {};
  hasEnded = false;
  private readonly worker: Promise<Worker>;
  private readonly report: (progress: Progress | undefined) => void;

  constructor(isReady: Promise<unknown>, report: (progress: Progress | undefined) => void) {
    this.report = report;
    this.worker = isReady.then(() => {
      const worker = new Worker(new URL('../worker/index.ts', import.meta.url), { type: 'module' });
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(data);
      worker.onerror = ({ message }) =>
        this.receive({
          type: 'failed',
          message: message ?? 'could not download the JVM (the network or the server is down)',
        });
      return worker;
    });
  }

  send(message: ToWorker): void {
    const ports = 'port' in message && message.port ? [message.port] : [];
    void this.worker.then((worker) => worker.postMessage(message, ports));
  }

  end(): void {
    this.hasEnded = true;
    this.report(undefined);
    void this.worker.then((worker) => worker.terminate());
  }

  private receive(message: FromWorker): void {
    if (this.hasEnded) return;
    if (message.type === 'progress') return this.report(message.loaded < message.total ? message : undefined);
    if (message.type === 'downloaded') this.report(undefined);
    if (message.type === 'failed') this.end();
    this.onMessage(message);
  }
}

/** Starts workers, and knows what they are downloading. */
export class Workers {
  private readonly downloads = signal<ReadonlyMap<object, Progress>>(new Map());
  /** That of the largest download. Smaller ones are mostly of the same files. */
  readonly progress = computed(() => [...this.downloads.value.values()].sort((a, b) => b.total - a.total).at(0));
  private readonly library: URL;
  private readonly isReady: Promise<unknown>;

  /** @param isReady settles once what workers download will be kept for use offline */
  constructor(library: URL, isReady: Promise<unknown>) {
    this.library = library;
    this.isReady = isReady;
  }

  start(groups: readonly Group[]): VmWorker {
    const worker: VmWorker = new VmWorker(this.isReady, (progress) => {
      const downloads = new Map(this.downloads.peek());
      if (progress) downloads.set(worker, progress);
      else downloads.delete(worker);
      this.downloads.value = downloads;
    });
    worker.send({ type: 'open', library: this.library.href, groups });
    return worker;
  }

  /** Fetches the whole class library. */
  downloadEverything(): Promise<void> {
    const worker = this.start([]);
    worker.send({ type: 'download', group: 'everything' });
    return new Promise((resolve, reject) => {
      worker.onMessage = (message) => {
        worker.end();
        const problem = message.type === 'failed' ? message.message : message.type === 'downloaded' && message.problem;
        if (problem) reject(new Error(problem));
        else resolve();
      };
    });
  }
}
