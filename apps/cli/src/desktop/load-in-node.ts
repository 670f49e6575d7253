// Stands for `@tazza/desktop/load` in the bundles for Node. `build-desktop.js` writes the script.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runInThisContext } from 'node:vm';
import type { DesktopPackage } from '@tazza/desktop/load';
import shared from 'tazza:shared';

export const LOADS_AT_ONCE: boolean = true;

let loaded: DesktopPackage | undefined;

export function loadDesktop(): DesktopPackage {
  const filename = join(dirname(fileURLToPath(import.meta.url)), 'desktop.mjs');
  // Node 20 cannot import a module without waiting. This one is a single function.
  loaded ??= runInThisContext(readFileSync(filename, 'utf8').replace('export default', ''), { filename })(shared());
  return loaded as DesktopPackage;
}
