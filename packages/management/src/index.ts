export { describeCommandLine, describeHeap } from './commands.ts';
export { ContainerMetrics } from './container-metrics.ts';
export { managementMethods } from './declarations.ts';
export { Diagnostics } from './diagnostics.ts';
export { formatChosenFlags, formatFlagTable } from './flag-formats.ts';
export { handleQuitSignal } from './quit-signal.ts';
