export { InvokeLinker } from './invoke-linker.ts';
