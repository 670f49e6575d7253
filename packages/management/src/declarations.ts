import type { LibraryClass } from '@tazza/runtime';
import { collectionBeanMethods } from './beans/collections.ts';
import { commandBeanMethods } from './beans/diagnostic-command.ts';
import { memoryBeanMethods } from './beans/memory.ts';
import { runtimeBeanMethods } from './beans/runtime.ts';
import { systemBeanMethods } from './beans/system.ts';
import { threadAccountMethods } from './beans/thread-accounts.ts';
import { threadBeanMethods } from './beans/threads.ts';
import { thresholdMethods } from './beans/thresholds.ts';
import { flagBeanMethods } from './beans/vm-options.ts';
import { attachClientMethods } from './commands/attach-client.ts';
import { recorderMethods } from './flight-recorder.ts';
import { heapDumpMethods } from './heap-dump.ts';

/** The library methods behind the platform's MXBeans, the attach API and Flight Recorder. */
export const managementMethods: readonly LibraryClass[] = [
  attachClientMethods,
  collectionBeanMethods,
  commandBeanMethods,
  flagBeanMethods,
  heapDumpMethods,
  memoryBeanMethods,
  recorderMethods,
  runtimeBeanMethods,
  systemBeanMethods,
  threadAccountMethods,
  threadBeanMethods,
  thresholdMethods,
].flat();
