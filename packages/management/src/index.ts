import type { NativeTable } from '@tazza/runtime';
import { attachClientNatives } from './attach-client.ts';
import { collectionBeanNatives } from './collections.ts';
import { commandBeanNatives } from './command-bean.ts';
import { flagNatives } from './flags.ts';
import { heapDumpNatives } from './heap-dump.ts';
import { memoryBeanNatives } from './memory.ts';
import { runtimeBeanNatives } from './runtime.ts';
import { systemBeanNatives } from './system.ts';
import { threadAccountNatives } from './thread-accounts.ts';
import { threadBeanNatives } from './threads.ts';
import { thresholdNatives } from './thresholds.ts';

export { describeCommandLine, describeHeap } from './commands.ts';
export { Diagnostics } from './diagnostics.ts';
export { formatChosenFlags, formatFlagTable } from './flags.ts';
export { handleQuitSignal } from './quit-signal.ts';
export { ContainerMetrics } from './system.ts';

/** The natives behind the platform's MXBeans. */
export const managementNatives: readonly NativeTable[] = [
  runtimeBeanNatives,
  systemBeanNatives,
  memoryBeanNatives,
  thresholdNatives,
  collectionBeanNatives,
  threadBeanNatives,
  threadAccountNatives,
  flagNatives,
  heapDumpNatives,
  commandBeanNatives,
  attachClientNatives,
];
