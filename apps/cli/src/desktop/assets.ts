// Stands for `@tazza/desktop/assets` in the bundles. The build has copied the files beside them.
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SCRIPT_ASSET } from './script.ts';

export function assetPaths(): Map<string, string> {
  const folder = dirname(fileURLToPath(import.meta.url));
  const paths = new Map(readdirSync(join(folder, 'assets')).map((name) => [name, join(folder, 'assets', name)]));
  return paths.set(SCRIPT_ASSET, join(folder, 'desktop.mjs'));
}
