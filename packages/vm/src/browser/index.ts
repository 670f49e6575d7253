export * from '../embed/api.ts';
export { createVm } from './create-vm.ts';
export { DownloadError } from './downloads.ts';
export { type Library, type LibraryOptions, openLibrary, type RemoteLibrary } from './library.ts';
export type { Group } from './manifest.ts';
export { browserParts } from './parts.ts';
