export type { Assets } from './assets.ts';
export { desktopMethods } from './declarations.ts';
export { installDesktop } from './install.ts';
