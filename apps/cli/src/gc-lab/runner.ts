import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import type { CollectionEvent } from '@tazza/heap-gc';

const KEPT_ERROR_CHARACTERS = 4096;
/** What a run of the lab's own lasts at least before it is taken for stuck, in milliseconds. */
const SHORTEST_TIMEOUT = 30_000;

export interface Outcome {
  /** The whole process, in milliseconds. */
  readonly time: number;
  readonly pauses: CollectionEvent[];
  /** Why it failed, if it did. */
  readonly failure: string | undefined;
  /** The start of its standard error. */
  readonly errors: string;
}

/** Runs one program again and again, each time in a process of its own. */
export class Runner {
  private readonly javaArgs: string[];
  private readonly eventsFile: string;
  private readonly signal: AbortSignal;

  constructor(javaArgs: string[], eventsFile: string, signal: AbortSignal) {
    this.javaArgs = javaArgs;
    this.eventsFile = eventsFile;
    this.signal = signal;
  }

  /** Rejects if the signal aborts. `limit` is in milliseconds. */
  async run(collector: string, heapBytes: number | undefined, limit = Infinity): Promise<Outcome> {
    const { eventsFile, signal } = this;
    const heap = heapBytes === undefined ? [] : [`-Xms${heapBytes}`, `-Xmx${heapBytes}`];
    const args = [process.argv[1], `-XX:GC=${collector}`, ...heap, `-XX:GCEventsFile=${eventsFile}`, ...this.javaArgs];
    const timeout = limit === Infinity ? undefined : Math.ceil(Math.max(limit, SHORTEST_TIMEOUT));
    writeFileSync(eventsFile, '');
    const start = performance.now();
    // In a group of its own, so that Ctrl-C reaches only the lab, and no run looks as if it had failed.
    const child = spawn(process.execPath, args, {
      stdio: ['ignore', 'ignore', 'pipe'],
      detached: true,
      signal,
      timeout,
      killSignal: 'SIGKILL',
    });
    let errors = '';
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (errors = (errors + text).slice(0, KEPT_ERROR_CHARACTERS)));
    const closed = once(child, 'close').catch(() => {});
    const [status, killedBy] = (await once(child, 'exit')) as [number | null, string | null];
    const time = performance.now() - start;
    // A process that the program started may hold the pipe open.
    await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, 200))]);
    child.stderr.destroy();

    // The last line is empty, or cut short.
    const lines = readFileSync(eventsFile, 'utf8').split('\n').slice(0, -1);
    const events = lines.map((line) => JSON.parse(line) as CollectionEvent);
    const pauses = events.filter(({ kind }) => kind !== 'out of memory');
    let failure;
    if (pauses.length < events.length) failure = 'out of memory';
    else if (child.killed) failure = `no end after ${Math.round(time / 1000)} s`;
    else if (status !== 0)
      failure = [killedBy ?? `exit status ${status}`, errors.trim().split('\n')[0]].filter(Boolean).join(': ');
    return { time, pauses, failure, errors };
  }
}
