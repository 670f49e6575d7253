// Making a VM, and running a program on it.
export { VmError } from '@tazza/loader';
export type { Cache, VmParts } from './assemble.ts';
export { HaltedEarly } from './steps.ts';
export { createVm, type Vm } from './vm.ts';

// Its options.
export type { Assertions } from '@tazza/natives';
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

// Its `-XX` flags: all of them, and those that a launcher reads too.
export type { ListedFlag } from '@tazza/natives';
export { flagSets, listFlags } from './flags/index.ts';
export { limitFlags, monitoringFlags } from './flags/machine-flags.ts';
export { outputFlags, reportFlags } from './flags/process-flags.ts';
