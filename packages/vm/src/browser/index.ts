export * from '@tazza/embed/api';
export { createVm } from './create-vm.ts';
export { browserParts } from './parts.ts';
