export type { StartVm, VmSettings } from './recorder.ts';
export { recordStartUpData } from './start-up-data.ts';
export { packAssets } from './assets.ts';
