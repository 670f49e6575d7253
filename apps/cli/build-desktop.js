// Bundles `@tazza/desktop` apart, so that only a program that draws loads it.
import fs from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../../tools/import-source.js';
import { bundleApart } from './bundle-apart.js';
import { here } from './bundle.js';

const SOURCE = join(here, '../../packages/desktop/src');

async function copyAssets(folder) {
  const url = new URL('../../packages/desktop/src/node/assets.ts', import.meta.url);
  const paths = (await importSource(url)).assetPaths();
  fs.mkdirSync(folder, { recursive: true });
  for (const name of fs.readdirSync(folder)) if (!paths.has(name)) fs.rmSync(join(folder, name));
  for (const [name, path] of paths) {
    const [copy, bytes] = [join(folder, name), fs.readFileSync(path)];
    if (!fs.existsSync(copy) || !bytes.equals(fs.readFileSync(copy))) fs.writeFileSync(copy, bytes);
  }
}

/** Writes the script and the assets into `folder`. Gives a function that makes esbuild's plug-in for 'node' or 'browser'. */
export async function buildDesktop(folder) {
  const setUpScript = await bundleApart('desktop', SOURCE, folder);
  await copyAssets(join(folder, 'assets'));
  return (host) => ({
    name: 'desktop',
    setup(build) {
      const { onResolve } = build;
      const standIn = (name) => ({ path: join(here, `src/desktop/${name}.ts`), sideEffects: false });
      onResolve({ filter: /^@tazza\/desktop\/load$/ }, () => standIn(`load-in-${host}`));
      onResolve({ filter: /^@tazza\/desktop\/assets$/ }, () => standIn('assets'));
      setUpScript(build);
    },
  });
}
