export { VmError } from '@tazza/loader';
export type { Assertions } from '@tazza/natives';
export type { Cache, VmParts } from './assemble.ts';
export { defaultOptions, type Launch, type VmOptions } from './options.ts';
export { HaltedEarly } from './steps.ts';
export { createVm, type Vm } from './vm.ts';
