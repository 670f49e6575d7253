import type { CollectorDefinition } from '../collector.ts';
import { WorkerArea } from '../kernels/worker-area.ts';
import { Generations } from '../spaces/generations.ts';
import { DEFAULT_MAX_THREADS, MAX_THREADS } from '../tuning.ts';

/** The generations of `serial`, scavenged, marked and updated by several threads that steal work from each other. */
const parallel: CollectorDefinition = {
  name: 'parallel',
  usesWorkers: true,
  extraReservation: () => MAX_THREADS * WorkerArea.total,
  create(context) {
    const { workers } = context.options;
    const available = Math.min(workers?.parallelism ?? 1, DEFAULT_MAX_THREADS);
    const wanted = Math.min(context.setting('ParallelGCThreads', available, 1, Infinity), MAX_THREADS);
    // Which thread copies an object decides where it goes.
    const isAlone = workers === undefined || !context.memory.shared || context.isDeterministic;
    return new Generations(context, isAlone ? 1 : wanted);
  },
};
export default parallel;
