// Lets Node 20 import the TypeScript sources: `node --import ./tools/typescript-hooks.js`.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { register } from 'node:module';
import { fileURLToPath } from 'node:url';

const AS_HOOKS = '?hooks';
if (!import.meta.url.endsWith(AS_HOOKS)) register(import.meta.url + AS_HOOKS);

const cache = fileURLToPath(new URL('../node_modules/.cache/typescript/', import.meta.url));

export async function load(url, context, nextLoad) {
  if (!url.endsWith('.ts')) return nextLoad(url, context);
  const text = readFileSync(new URL(url), 'utf8');
  const options = { loader: 'ts', target: 'node20', sourcefile: url, sourcemap: 'inline' };
  const file = cache + createHash('sha1').update(JSON.stringify(options)).update(text).digest('hex');
  if (!existsSync(file)) {
    const { code } = await (await import('esbuild')).transform(text, options);
    mkdirSync(cache, { recursive: true });
    writeFileSync(`${file}.${process.pid}`, code);
    renameSync(`${file}.${process.pid}`, file);
  }
  return { format: 'module', source: readFileSync(file), shortCircuit: true };
}
