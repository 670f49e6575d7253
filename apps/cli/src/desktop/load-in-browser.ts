// Stands for `@tazza/desktop/load` in the bundle for browsers.
import type { DesktopPackage } from '@tazza/desktop/load';
import shared from 'tazza:desktop/shared';

export const LOADS_AT_ONCE: boolean = false;

let loaded: DesktopPackage | undefined;

export function loadDesktop(): DesktopPackage | Promise<DesktopPackage> {
  return loaded ?? import('tazza:desktop').then((script) => (loaded ??= script.default(shared()) as DesktopPackage));
}
