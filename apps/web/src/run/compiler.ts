import type { Compiled, CompileJob } from '@tazza/web-library';
import type { VmWorker } from './workers.ts';

function isSameJob(a: CompileJob, b: CompileJob): boolean {
  const paths = Object.keys(a.files);
  const hasSameFiles =
    paths.length === Object.keys(b.files).length && paths.every((path) => a.files[path] === b.files[path]);
  return hasSameFiles && `${a.options}` === `${b.options}`;
}

/** javac, in a worker that lasts from one run to the next. */
export class Compiler {
  /** Resolves once javac has been downloaded. From then on it needs only one core. */
  loaded: Promise<void> = Promise.resolve();
  private readonly takeWorker: () => VmWorker;
  private worker: VmWorker | undefined;
  /** In the order in which the worker will answer. */
  private waiting: { resolve(result: Compiled): void; reject(error: Error): void }[] = [];
  private last: { job: CompileJob; result: Promise<Compiled> } | undefined;

  constructor(takeWorker: () => VmWorker) {
    this.takeWorker = takeWorker;
  }

  compile(job: CompileJob): Promise<Compiled> {
    if (this.last && isSameJob(this.last.job, job)) return this.last.result;
    (this.worker ??= this.start()).send({ type: 'compile', job });
    const result = new Promise<Compiled>((resolve, reject) => this.waiting.push({ resolve, reject }));
    this.last = { job, result };
    return result;
  }

  /** The first compilation takes far longer than the rest, so one is done before it is needed. */
  warmUp(job: () => CompileJob): void {
    if (!this.worker) this.compile(job()).catch(() => {});
  }

  /** Resolves when it has nothing more to do. */
  async idle(): Promise<void> {
    await this.last?.result.catch(() => {});
  }

  /** Ends a compilation that is going on. */
  cancel(): void {
    if (this.waiting.length > 0) this.discard('it was stopped');
  }

  private start(): VmWorker {
    const worker = this.takeWorker();
    let announce: () => void;
    this.loaded = new Promise((resolve) => (announce = resolve));
    worker.onMessage = (message) => {
      if (message.type === 'compiler loaded') announce();
      if (message.type === 'compiled') this.waiting.shift()?.resolve(message.result);
      if (message.type === 'failed') this.discard(message.message);
    };
    return worker;
  }

  private discard(reason: string): void {
    this.worker?.end();
    this.worker = this.last = undefined;
    for (const { reject } of this.waiting.splice(0)) reject(new Error(reason));
  }
}
