import { computed, signal } from '@preact/signals';
import type { Group } from '@tazza/web-library';
import { orOffline } from '../project/refusal.ts';
import type { Extent, Failure, FromWorker, LibraryFiles, Line, ToWorker } from './protocol.ts';

export interface Progress {
  loaded: number;
  total: number;
}

type Report = (progress: Progress | undefined) => void;

/** The page's end of a worker. After a failure it is of no more use. */
export class VmWorker {
  onMessage: (message: FromWorker) => void = () => {};
  hasEnded = false;
  private readonly worker: Promise<Line | undefined>;
  private readonly report: Report;

  constructor(connect: (receive: (message: FromWorker) => void) => Promise<Line>, report: Report) {
    this.report = report;
    this.worker = connect((message) => this.receive(message)).catch(
      ({ message }: Error) => void this.receive({ type: 'failed', message }),
    );
  }

  send(message: ToWorker): void {
    const ports = 'port' in message && message.port ? [message.port] : [];
    void this.worker.then((worker) => worker?.postMessage(message, ports));
  }

  end(): void {
    this.hasEnded = true;
    this.report(undefined);
    void this.worker.then((worker) => worker?.terminate());
  }

  private receive(message: FromWorker): void {
    if (this.hasEnded) return;
    if (message.type === 'progress') return this.report(message.loaded < message.total ? message : undefined);
    if (message.type === 'failed') this.end();
    this.onMessage(message);
  }
}

/** Starts workers, and knows what they are downloading. */
export class Workers {
  private readonly downloads = signal<ReadonlyMap<object, Progress>>(new Map());
  /** That of the largest download. Smaller ones are mostly of the same files. */
  readonly progress = computed(() => [...this.downloads.value.values()].sort((a, b) => b.total - a.total).at(0));
  readonly library: URL;
  private listing: Promise<Record<Extent, LibraryFiles>> | undefined;
  private readonly isReady: Promise<unknown>;

  /** @param isReady settles once what workers download will be kept for use offline */
  constructor(library: URL, isReady: Promise<unknown>) {
    this.library = library;
    this.isReady = isReady;
  }

  start(groups: readonly Group[]): VmWorker {
    return this.connect(async (receive) => {
      await this.isReady;
      const worker = new Worker(new URL('../worker/index.ts', import.meta.url), { type: 'module' });
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => receive(data);
      worker.onerror = ({ message }) =>
        receive({
          type: 'failed',
          message: message ?? 'could not download the JVM (the network or the server is down)',
        });
      worker.postMessage({ type: 'open', library: this.library.href, groups } satisfies ToWorker);
      return worker;
    });
  }

  /**
   * A worker that may run foreign JavaScript: it has an opaque origin, no storage and no network.
   * @param lacking a file of the library that it must have
   */
  startSandboxed(lacking?: string): VmWorker {
    return this.connect(async (receive) =>
      (await orOffline(import('./sandbox/index.ts'))).openSandbox(this, lacking, receive),
    );
  }

  async filesOf(extent: Extent): Promise<LibraryFiles> {
    this.listing ??= new Promise((resolve, reject) => {
      const worker = this.start([]);
      worker.send({ type: 'list' });
      worker.onMessage = (message) => {
        worker.end();
        if (message.type === 'listed') return resolve(message.files);
        this.listing = undefined;
        reject(new Error((message as Failure).message));
      };
    });
    return (await this.listing)[extent];
  }

  private connect(connect: ConstructorParameters<typeof VmWorker>[0]): VmWorker {
    const worker: VmWorker = new VmWorker(connect, (progress) => {
      const downloads = new Map(this.downloads.peek());
      if (progress) downloads.set(worker, progress);
      else downloads.delete(worker);
      this.downloads.value = downloads;
    });
    return worker;
  }
}
