export { BrowserHost, type BrowserHostOptions } from './browser-host.ts';
export type { FileSource } from './regular-file.ts';
export { InputPipe } from './input-pipe.ts';
export { MemoryFileSystem } from './memory-file-system.ts';
