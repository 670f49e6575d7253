// Lets Node 20 import the TypeScript sources: `node --import ./tools/typescript-hooks.js`.
import { readFileSync } from 'node:fs';
import { register } from 'node:module';
import { transform } from 'esbuild';

const AS_HOOKS = '?hooks';
if (!import.meta.url.endsWith(AS_HOOKS)) register(import.meta.url + AS_HOOKS);

export async function load(url, context, nextLoad) {
  if (!url.endsWith('.ts')) return nextLoad(url, context);
  const options = { loader: 'ts', target: 'node20', sourcefile: url, sourcemap: 'inline' };
  const { code } = await transform(readFileSync(new URL(url), 'utf8'), options);
  return { format: 'module', source: code, shortCircuit: true };
}
