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
const QUIET = 1500;

async function start(library: Promise<Library>): Promise<{ javac: Javac; jit: Jit }> {
  const host = new BrowserHost({ workingDirectory: '/tmp/javac' });
  const options = { ...defaultOptions(), maxHeapSize: HEAP, properties: new Map(Object.entries(JAVAC_PROPERTIES)) };
  const vm = await createVm(browserParts(await library, host, options, await builtInCollectors[options.collector]()));
  const jit = vm.runtime.compiler as Jit;
  jit.isDeferring = true;
  return { javac: new Javac(vm, host), jit };
}

/** A javac that does what it can while nobody waits: the setting up of its next job, and the JIT's work. */
export class ResidentJavac {
  private readonly started: ReturnType<typeof start>;
  private queue: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  private idleWork: ReturnType<typeof setTimeout> | undefined;

  constructor(library: Promise<Library>) {
    this.started = start(library);
  }

  compile(job: CompileJob): Promise<Compiled> {
    this.waiting++;
    const result = this.queue.then(() => this.compileNow(job));
    // A failure of either shows in the next job.
    this.queue = result.then(() => this.getReady()).catch(() => {});
    return result;
  }

  private async compileNow(job: CompileJob): Promise<Compiled> {
    const { javac, jit } = await this.started;
    clearTimeout(this.idleWork);
    const timer = setTimeout(() => (jit.isDeferring = false), LONG_JOB);
    try {
      return await javac.compile(job);
    } finally {
      clearTimeout(timer);
      jit.isDeferring = true;
      this.waiting--;
    }
  }

  private async getReady(): Promise<void> {
    const { javac, jit } = await this.started;
    // The answer goes out first.
    await new Promise((resolve) => setTimeout(resolve));
    if (this.waiting > 0) return;
    await javac.prepare();
    const compileSome = (): void => void (jit.compileQueued() && (this.idleWork = setTimeout(compileSome)));
    this.idleWork = setTimeout(compileSome, QUIET);
  }
}
