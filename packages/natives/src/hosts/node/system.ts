// What the process runs on.
import fs from 'node:fs';

export const IS_LINUX: boolean = process.platform === 'linux';
export const IS_MACOS: boolean = process.platform === 'darwin';
export const IS_WINDOWS: boolean = process.platform === 'win32';
/** Bun and Deno have Node's modules, but not libuv's handles and descriptors beneath them. */
export const IS_NODE: boolean = process.versions.bun === undefined && process.versions.deno === undefined;

let isMounted: boolean | undefined;

/** Whether Linux's /proc is there. A chroot may lack it. */
export function hasProc(): boolean {
  return (isMounted ??= IS_LINUX && fs.existsSync('/proc/self/fd'));
}
