// Stands for `@tazza/desktop/assets` in the bundles. The build has copied the files beside them.
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export function assetPaths(): Map<string, string> {
  const folder = join(dirname(fileURLToPath(import.meta.url)), 'assets');
  return new Map(readdirSync(folder).map((name) => [name, join(folder, name)]));
}
