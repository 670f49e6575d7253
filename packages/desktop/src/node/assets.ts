import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ASSET_SOURCES } from './asset-sources.ts';

/** Where each asset is on this machine, by its name. */
export function assetPaths(): Map<string, string> {
  const require = createRequire(import.meta.url);
  // A package's `exports` may hide its data files from `require.resolve`.
  const find = (source: string): string => {
    const path = (require.resolve.paths(source) ?? []).map((folder) => join(folder, source)).find(existsSync);
    return realpathSync(path ?? require.resolve(source));
  };
  return new Map(Object.entries(ASSET_SOURCES).map(([name, source]) => [name, find(source)]));
}
