import { builtInCollectors } from '@tazza/heap-gc';
import type { Jit } from '@tazza/jit';
import { BrowserHost } from '@tazza/natives/browser';
import { createVm, defaultOptions } from '@tazza/vm';
import { browserParts } from '@tazza/vm/browser';
import { type Compiled, type CompileJob, Javac, JAVAC_PROPERTIES, type Library } from '@tazza/web-library';

const HEAP = 512 * 2 ** 20;
/** In milliseconds. The JIT would only hold up a job that is shorter. */
const LONG_JOB = 1000;
/** Until then the program that was compiled wants the processor, and its author may be quick to run another. */
const QUIET = 1000;
/** javac's first jobs are slow, as they fetch classes and find the hot methods. So a small one is repeated this often. */
const REHEARSALS = 4;
const SMALL_JOB = 10_000;

const isSmall = ({ files }: CompileJob): boolean =>
  Object.values(files).reduce((sum, { length }) => sum + length, 0) < SMALL_JOB;

async function start(library: Library): Promise<{ javac: Javac; jit: Jit }> {
  const host = new BrowserHost({ workingDirectory: '/tmp/javac' });
  const options = { ...defaultOptions(), maxHeapSize: HEAP, properties: new Map(Object.entries(JAVAC_PROPERTIES)) };
  const vm = await createVm(browserParts(library, host, options, await builtInCollectors[options.collector]()));
  const jit = vm.runtime.compiler as Jit;
  jit.isDeferring = true;
  return { javac: new Javac(vm, host), jit };
}

/** A javac that does what it can while nobody waits: the setting up of its next job, its warm-up, and the JIT's work. */
export class ResidentJavac {
  private readonly started: ReturnType<typeof start>;
  private queue: Promise<unknown> = Promise.resolve();
  /** Counts the user's jobs, so that idle work can tell that one has come. */
  private latest = 0;
  private runs = 0;

  constructor(library: Library) {
    this.started = start(library);
  }

  compile(job: CompileJob): Promise<Compiled> {
    const turn = ++this.latest;
    const result = this.enqueue(() => this.run(job));
    // A failure of either shows in the next job.
    result.then(() => this.useIdleTime(job, turn)).catch(() => {});
    return result;
  }

  private enqueue<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private async run(job: CompileJob): Promise<Compiled> {
    const { javac, jit } = await this.started;
    this.runs++;
    const timer = setTimeout(() => (jit.isDeferring = false), LONG_JOB);
    try {
      return await javac.compile(job);
    } finally {
      clearTimeout(timer);
      jit.isDeferring = true;
    }
  }

  private async useIdleTime(last: CompileJob, turn: number): Promise<void> {
    const { javac, jit } = await this.started;
    // Each step lets messages in and out first.
    const step = async <T>(work: () => T | Promise<T>, delay = 0): Promise<T | undefined> => {
      await new Promise((resolve) => setTimeout(resolve, delay));
      return turn === this.latest ? this.enqueue(work) : undefined;
    };
    await step(() => javac.prepare());
    await step(() => {}, QUIET);
    while (turn === this.latest) {
      if (await step(() => jit.compileQueued())) continue;
      if (this.runs > REHEARSALS || !isSmall(last)) return;
      await step(async () => (await this.run(last), javac.prepare()));
    }
  }
}
