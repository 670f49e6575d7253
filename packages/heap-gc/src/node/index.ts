export { loadCollector } from './load-collector.ts';
export { nodeWorkers } from './workers.ts';
