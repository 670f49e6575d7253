export * from '@tazza/embed/api';
export { createVm, deleteStorage } from './create-vm.ts';
export { browserParts } from './parts.ts';
