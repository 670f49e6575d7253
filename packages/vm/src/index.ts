export { VmError } from '@tazza/loader/internal';
export type { Assertions } from '@tazza/natives/internal';
export type { Cache, VmParts } from './assemble.ts';
export { defaultOptions, type Launch, type VmOptions } from './options.ts';
export { HaltedEarly } from './steps.ts';
export { createVm, type Vm } from './vm.ts';
