// `--cpu-prof`
import { once } from 'node:events';
import { lstatSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { Profiler, tick } from '@tazza/inspect';
import { VmError } from '@tazza/loader';
import type { Runtime } from '@tazza/runtime';
import type { VmParts } from '../assemble.ts';
import { profileFlags } from '../flags/process-flags.ts';

/** In microseconds. */
const SHORTEST_INTERVAL = 50;
/** The profile is also saved as the program runs, for one that is killed: this often, but for at most 2% of the time. */
const SAVE_MILLISECONDS = 2000;
const SAVE_FACTOR = 50;

function pathOf(folder = '', given = ''): string {
  const stamp = new Date()
    .toISOString()
    .replace(/[-:]|\..*/g, '')
    .replace('T', '.');
  const name = given || `CPU.${stamp}.%p.cpuprofile`;
  return resolve(folder, name.replaceAll('%p', String(process.pid)));
}

/** Starts sampling, and resolves to the function that ends it. The VM's memory must be shared. */
export async function startCpuProfile(runtime: Runtime, { options: { flags }, host }: VmParts): Promise<() => void> {
  const { CpuProfileDir, CpuProfileName, CpuProfileInterval: interval } = profileFlags.read(flags);
  const path = pathOf(CpuProfileDir, CpuProfileName);
  if (interval < SHORTEST_INTERVAL)
    throw new VmError(`--cpu-prof-interval must be at least ${SHORTEST_INTERVAL} microseconds`);
  const profiler = new Profiler(runtime, interval);
  /** Returns what went wrong. A reader never meets half a file. */
  const save = (): string | undefined => {
    const temporary = `${path}.${process.pid}.tmp`;
    try {
      mkdirSync(dirname(path), { recursive: true });
      // Renaming would replace a device, a pipe or a link.
      if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false)
        return `the profile ${path} must be a regular file`;
      writeFileSync(temporary, JSON.stringify(profiler.profile()));
      renameSync(temporary, path);
      return undefined;
    } catch (error) {
      return `cannot write the profile ${path} (${(error as NodeJS.ErrnoException).code})`;
    }
  };
  const problem = save();
  if (problem) throw new VmError(problem);

  const { Worker } = createRequire(import.meta.url)('node:worker_threads') as typeof import('node:worker_threads');
  const script = `const own = require('node:worker_threads'); own.parentPort.postMessage('ready'); (${tick})(own.workerData)`;
  const worker = new Worker(script, { eval: true, workerData: profiler.ticker, execArgv: [], env: {} });
  await once(worker, 'message');
  worker.unref();

  const saveAgain = (): void => {
    const start = performance.now();
    save();
    timer = setTimeout(saveAgain, Math.max(SAVE_MILLISECONDS, (performance.now() - start) * SAVE_FACTOR)).unref();
  };
  let timer = setTimeout(saveAgain, SAVE_MILLISECONDS).unref();
  return () => {
    clearTimeout(timer);
    void worker.terminate();
    const failure = save();
    if (failure) host.writeLine(2, `Tazza VM warning: ${failure}`);
  };
}
