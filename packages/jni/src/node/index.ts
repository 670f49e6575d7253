export { koffiPlatform } from './koffi-platform.ts';
