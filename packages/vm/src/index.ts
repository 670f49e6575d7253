export { VmError } from '@tazza/loader';
export type { Assertions, ListedFlag } from '@tazza/natives';
export type { Cache, VmParts } from './assemble.ts';
export { flagSets, listFlags } from './flags/index.ts';
export { limitFlags, monitoringFlags } from './flags/machine-flags.ts';
export { outputFlags, reportFlags } from './flags/process-flags.ts';
export {
  defaultOptions,
  type Launch,
  LOG_TAG_SETS,
  type LogDecorator,
  type LogOutput,
  type LogTagSet,
  type LogWriter,
  type VmOptions,
} from './options.ts';
export { HaltedEarly } from './steps.ts';
export { createVm, type Vm } from './vm.ts';
