export { attempt, type ErrorCode, SystemError } from './errors.ts';
export * from './files.ts';
export * from './host.ts';
export * from './network.ts';
export type * from './processes.ts';
