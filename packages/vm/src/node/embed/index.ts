export * from '../../embed/api.ts';
export { createVm } from './create-vm.ts';
