export { VmError } from '@tazza/loader';
export type { Assertions, FlagDeclaration } from '@tazza/natives';
export type { Cache, VmParts } from './assemble.ts';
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
