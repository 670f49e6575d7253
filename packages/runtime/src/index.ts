export type { EventLoop } from './interfaces.ts';
export type { Native, NativeTable } from './native-methods.ts';
export type { Runtime } from './runtime.ts';
