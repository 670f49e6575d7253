import type { LibraryClass } from '@tazza/runtime';
import { attachClientMethods } from './attach-client.ts';
import { collectionBeanMethods } from './collections.ts';
import { commandBeanMethods } from './command-bean.ts';
import { flagBeanMethods } from './flags.ts';
import { heapDumpMethods } from './heap-dump.ts';
import { memoryBeanMethods } from './memory.ts';
import { runtimeBeanMethods } from './runtime.ts';
import { systemBeanMethods } from './system.ts';
import { threadAccountMethods } from './thread-accounts.ts';
import { threadBeanMethods } from './threads.ts';
import { thresholdMethods } from './thresholds.ts';

/** The library methods behind the platform's MXBeans and the attach API. */
export const managementMethods: readonly LibraryClass[] = [
  attachClientMethods,
  collectionBeanMethods,
  commandBeanMethods,
  flagBeanMethods,
  heapDumpMethods,
  memoryBeanMethods,
  runtimeBeanMethods,
  systemBeanMethods,
  threadAccountMethods,
  threadBeanMethods,
  thresholdMethods,
].flat();
