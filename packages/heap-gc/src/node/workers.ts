import { createRequire } from 'node:module';
import type { WorkerHost } from '../options.ts';

/** Lends a collector Node's worker threads. They never keep the process alive. */
export function nodeWorkers(): WorkerHost {
  // On demand: most runs need neither module, and loading them takes milliseconds.
  const require = createRequire(import.meta.url);
  return {
    parallelism: (require('node:os') as typeof import('node:os')).availableParallelism(),
    start(source, workerData) {
      const { Worker } = require('node:worker_threads') as typeof import('node:worker_threads');
      const script = `(${source})(require('node:worker_threads').workerData)`;
      const worker = new Worker(script, { eval: true, workerData, execArgv: [], env: {} });
      // A thread that cannot start never joins a pause, and the others do its share.
      worker.on('error', (error) => process.emitWarning(`a collector's thread failed: ${error.message}`));
      worker.unref();
      return () => void worker.terminate();
    },
  };
}
