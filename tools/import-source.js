import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/**
 * Imports one of the project's TypeScript files with no build, which Node 20 cannot do alone.
 * @param {URL} file
 */
export async function importSource(file) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(file)],
    bundle: true,
    platform: 'node',
    format: 'esm',
    conditions: ['@tazza/source'],
    // With `sideEffects: false`, esbuild can leave a module that is reached through an index uninitialized.
    ignoreAnnotations: true,
    define: { 'import.meta.url': JSON.stringify(file.href) },
    write: false,
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`);
}
