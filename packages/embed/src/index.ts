export * from './api.ts';
export { browserHostOf } from './browser-host.ts';
export { checkOptions } from './check-options.ts';
export type { EmbeddableVm } from './embeddable-vm.ts';
export { embed, type EmbedOptions } from './embedded-vm.ts';
