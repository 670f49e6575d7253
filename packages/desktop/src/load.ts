// How a VM gets this package once a program needs it. A bundle of the VM puts a file of its own in the place of this one.
import type * as Desktop from './index.ts';

export type DesktopPackage = typeof Desktop;

/** Whether {@link loadDesktop} gives the package itself, as a synchronous call into Java needs, and no promise. */
export const LOADS_AT_ONCE: boolean = false;

/** @param _atOnceFrom where a bundle for browsers finds its script, for a caller that cannot wait */
export function loadDesktop(_atOnceFrom?: Desktop.Assets): DesktopPackage | Promise<DesktopPackage> {
  return import('./index.ts');
}
