// Bundles `@tazza/desktop` apart, so that only a program that draws loads it. It must share the VM's classes and state, so
// the script is one function, which each bundle of the VM calls with what the package imports from the others.
import fs from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../../tools/import-source.js';
import { bundleFiles, here } from './bundle.js';

const IMPORT = /^import \{([^}]*)\} from "(@tazza\/[^"]+)";$/gm;
const SOURCE = join(here, '../../packages/desktop/src');

export async function script(entry = join(SOURCE, 'index.ts')) {
  const [{ text }] = await bundleFiles({
    entryPoints: [entry],
    platform: 'browser',
    format: 'esm',
    target: 'es2023',
    external: ['@tazza/*'],
    define: { 'import.meta.url': '"file:///"' },
  });
  const imported = new Map();
  const body = text
    .replaceAll(IMPORT, (_, list, from) => {
      imported.set(from, new Set([...(imported.get(from) ?? []), ...list.match(/(?<=(^|,)\s*)[\w$]+/g)]));
      return `const {${list.replaceAll(' as ', ': ')}} = shared$["${from}"];`;
    })
    .replace(/^export \{([^}]*)\};$/m, (_, list) => `return {${list.replace(/([\w$]+) as ([\w$]+)/g, '$2: $1')}};`);
  const other = /^import .*/m.exec(body);
  if (other) throw new Error(`${entry} may import only names from the VM's packages: ${other[0]}`);
  return { code: `export default (function (shared$) { "use strict";\n${body}\n})\n`, imported };
}

export function sharedModule(imported) {
  const packages = [...imported].map(([from, names], i) => ({ from, names: [...names], space: `p${i}` }));
  const members = ({ names, space }) => names.map((name) => `${name}: ${space}.${name}`);
  return `${packages.map(({ from, space }) => `import * as ${space} from '${from}';`).join('\n')}
    export default () => ({ ${packages.map((each) => `'${each.from}': { ${members(each)} }`)} });`;
}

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
  const { code, imported } = await script();
  await copyAssets(join(folder, 'assets'));
  const temporary = join(folder, `.${process.pid}.tmp`);
  fs.writeFileSync(temporary, code);
  fs.renameSync(temporary, join(folder, 'desktop.mjs'));
  return (host) => ({
    name: 'desktop',
    setup({ onResolve, onLoad }) {
      const standIn = (name) => ({ path: join(here, `src/desktop/${name}.ts`), sideEffects: false });
      onResolve({ filter: /^@tazza\/desktop\/load$/ }, () => standIn(`load-in-${host}`));
      onResolve({ filter: /^@tazza\/desktop\/assets$/ }, () => standIn('assets'));
      onResolve({ filter: /^tazza:desktop$/ }, () => ({ path: './desktop.mjs', external: true }));
      onResolve({ filter: /^tazza:shared$/ }, () => ({ path: 'shared', namespace: 'tazza' }));
      onLoad({ filter: /./, namespace: 'tazza' }, () => ({ contents: sharedModule(imported), resolveDir: SOURCE }));
    },
  });
}
