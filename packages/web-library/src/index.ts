export { DownloadError, type Progress, urlOf } from './downloads.ts';
export { provideClassPathEntry } from './jars.ts';
export { type Library, type LibraryOptions, openLibrary, type RemoteLibrary } from './library.ts';
export type { Group } from './manifest.ts';
export { type Compiled, type CompileJob, Javac, JAVAC_PROPERTIES } from './javac.ts';
export { ASSET_FOLDER } from './manifest.ts';
