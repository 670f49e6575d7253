export { type ErrorCode, SystemError } from './host/errors.ts';
export * from './host/files.ts';
export * from './host/host.ts';
export * from './host/network.ts';
export type * from './host/processes.ts';
