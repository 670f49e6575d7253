import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { CollectorError, DEFAULT_COLLECTOR } from '@tazza/heap-gc';
import { loadCollector } from '@tazza/heap-gc/node';
import type { Environment } from '@tazza/jdk-shim/node';
import { parseCommandLine } from '@tazza/launcher';
import { measure, type Results, RESULTS_FORMAT, type Run, withOverheads } from './metrics.ts';
import { LAB_USAGE, labError, type LabOptions, parseLabOptions } from './options.ts';
import { Progress } from './progress.ts';
import { htmlReport } from './report.ts';
import { Runner } from './runner.ts';
import { findSmallestHeap, MIB } from './smallest-heap.ts';
import { csvTable, textTable } from './tables.ts';

/** It has no copy reserve and no fragmentation, so what it needs is the program's own need. */
const TIGHTEST_COLLECTOR = 'mark-compact';
/** How many times as long as with a roomy heap a run may take: while the smallest heap is sought, and afterwards. */
const SEARCH_TIMEOUT_FACTOR = 10;
const RUN_TIMEOUT_FACTOR = 50;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

async function check({ collectors, javaArgs, folder }: LabOptions, env: Environment): Promise<void> {
  // A collector among the arguments would replace this one.
  const command = parseCommandLine([`-XX:GC=${TIGHTEST_COLLECTOR}`, ...javaArgs], env, () => {});
  if ('text' in command) throw labError('name a program after --');
  const { maxHeapSize, initialHeapSize, collector } = command.options;
  if (maxHeapSize !== undefined || initialHeapSize !== undefined)
    throw labError('leave out -Xmx and -Xms, and use --heap');
  if (collector !== TIGHTEST_COLLECTOR || javaArgs.includes(`-XX:GC=${TIGHTEST_COLLECTOR}`))
    throw labError('leave out the collector, and use --gc');
  try {
    for (const name of collectors) await loadCollector(name);
  } catch (error) {
    throw error instanceof CollectorError ? labError(error.message) : error;
  }
  writing(folder, () => mkdirSync(folder, { recursive: true }));
}

function writing(folder: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw labError(`cannot write to ${folder} (${(error as NodeJS.ErrnoException).code})`);
  }
}

/** An experiment can take hours, so a new one never writes over the last. */
function setAside(folder: string, names: readonly string[]): void {
  const found = names.filter((name) => existsSync(join(folder, name)));
  if (found.length === 0) return;
  let number = 1;
  while (existsSync(join(folder, `earlier-${number}`))) number++;
  mkdirSync(join(folder, `earlier-${number}`));
  for (const name of found) renameSync(join(folder, name), join(folder, `earlier-${number}`, name));
}

function save(folder: string, results: Results, isFirst: boolean): void {
  const files = {
    'results.json': `${JSON.stringify(results)}\n`,
    'results.csv': csvTable(results),
    'report.html': htmlReport(results),
  };
  writing(folder, () => {
    if (isFirst) setAside(folder, Object.keys(files));
    for (const [name, text] of Object.entries(files)) {
      writeFileSync(join(folder, `.${name}`), text);
      renameSync(join(folder, `.${name}`), join(folder, name));
    }
  });
}

/** Gives the results so far after each run. */
async function* experiment(
  { collectors, heaps, javaArgs }: LabOptions,
  runner: Runner,
  progress: Progress,
): AsyncGenerator<Results> {
  // This also fills the caches, so that the first measured run is like the rest.
  progress.show('Running the program once');
  const trial = await runner.run(DEFAULT_COLLECTOR, undefined);
  if (trial.failure)
    throw labError(`the program fails with the default heap (${trial.failure})\n${trial.errors}`.trimEnd());

  let smallestHeap: number | undefined;
  if (heaps.some(({ factor }) => factor)) {
    smallestHeap = await findSmallestHeap(async (bytes) => {
      progress.show(`Finding the smallest heap: ${bytes / MIB} MiB`);
      return !(await runner.run(TIGHTEST_COLLECTOR, bytes, trial.time * SEARCH_TIMEOUT_FACTOR)).failure;
    });
    if (smallestHeap === undefined) throw labError(`the program fails under ${TIGHTEST_COLLECTOR} with every heap`);
  }

  const runs: Run[] = [];
  const total = collectors.length * heaps.length;
  for (const { label: heap, factor = 0, bytes } of heaps) {
    const heapBytes = bytes ?? Math.ceil((factor * (smallestHeap ?? 0)) / MIB) * MIB;
    for (const collector of collectors) {
      progress.showBar(runs.length, total, `${collector} at ${heap}`);
      const outcome = await runner.run(collector, heapBytes, trial.time * RUN_TIMEOUT_FACTOR);
      runs.push({
        collector,
        heap,
        heapBytes,
        ...(outcome.failure ? { failure: outcome.failure } : { measured: measure(outcome) }),
      });
      const isComplete = runs.length === total;
      yield {
        format: RESULTS_FORMAT,
        command: javaArgs,
        node: process.versions.node,
        smallestHeap,
        isComplete,
        runs: withOverheads(runs),
      };
    }
  }
}

/** `tazza gc-lab`. Resolves to the exit status. */
export async function gcLab(argv: string[], env: Environment, print: (text: string) => void): Promise<number> {
  const options = parseLabOptions(argv);
  if (!options) return (print(LAB_USAGE), 0);
  await check(options, env);

  const stop = new AbortController();
  for (const name of SIGNALS) process.once(name, () => stop.abort(128 + constants.signals[name]));
  const scratch = mkdtempSync(join(tmpdir(), 'tazza-gc-lab-'));
  const progress = new Progress();
  let results: Results | undefined;
  let saves = 0;
  try {
    for await (results of experiment(
      options,
      new Runner(options.javaArgs, join(scratch, 'events'), stop.signal),
      progress,
    )) {
      save(options.folder, results, saves++ === 0);
    }
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    progress.clear();
    rmSync(scratch, { recursive: true, force: true });
  }
  if (results) {
    if (results.smallestHeap) print(`Smallest heap: ${results.smallestHeap / MIB} MiB\n`);
    print(`${textTable(results)}\n\nReport: ${join(options.folder, 'report.html')}`);
  }
  if (!stop.signal.aborted) return 0;
  print(results ? 'Interrupted. The runs that had ended are kept.' : 'Interrupted before any run had ended.');
  return stop.signal.reason as number;
}
