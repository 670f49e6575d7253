// Stands for `@tazza/desktop/load` in the bundles for Node. `build-desktop.js` writes the script.
import type { DesktopPackage } from '@tazza/desktop/load';
import shared from 'tazza:desktop/shared';
import { runApart } from '../run-apart.ts';

export const LOADS_AT_ONCE: boolean = true;

let loaded: DesktopPackage | undefined;

export function loadDesktop(): DesktopPackage {
  return (loaded ??= runApart('desktop', shared()) as DesktopPackage);
}
