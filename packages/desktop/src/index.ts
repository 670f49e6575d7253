export type { Assets } from './assets.ts';
export { desktopMethods } from './declarations.ts';
export { installDesktop } from './install.ts';
export type { DisplayOpener } from './toolkit/connection.ts';
