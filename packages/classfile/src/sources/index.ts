export { DamagedSourceError, bytesFile } from './class-source.ts';
export type { ClassSource, FoundClass, RandomAccessFile } from './class-source.ts';
export { FolderSource } from './folder.ts';
export { JarSource } from './jar.ts';
export { JImage } from './jimage.ts';
