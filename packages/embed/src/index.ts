// What the user of an embedded VM sees.
export * from './api.ts';

// For whoever starts the VM.
export { browserHostOf } from './browser-host.ts';
export { checkOptions } from './check-options.ts';
export type { EmbeddableVm } from './embeddable-vm.ts';
export { embed, type EmbedOptions } from './embedded-vm.ts';
