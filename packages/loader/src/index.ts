export { langError, VmError } from './errors.ts';
export * from './sources/index.ts';
