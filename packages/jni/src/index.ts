export { Bridge } from './bridge.ts';
export { FOREIGN_NATIVES } from './foreign/index.ts';
export { MappingGuard } from './machine/mapping-guard.ts';
export type { BridgeOptions, Mode } from './options.ts';
export type { Platform } from './platform.ts';
