// Builds the site. It needs the `tazza` package to have been built from the same sources: tools/web.js sees to that.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import tazza from 'tazza/vite';
import { build, defaultClientConditions } from 'vite';

const read = (path) => fs.readFileSync(new URL(path, import.meta.url), 'utf8');

/** Writes the service worker, with the list of what it keeps. */
function serviceWorker() {
  let library;
  return {
    name: 'service-worker',
    enforce: 'post',
    configResolved: ({ define }) => void (library = `assets/${JSON.parse(define.TAZZA_JDK)}`),
    generateBundle(_, bundle) {
      const files = ['./', ...Object.keys(bundle).filter((file) => file !== 'index.html')];
      const name = createHash('sha256').update(`${files}${bundle['index.html'].source}`).digest('hex').slice(0, 16);
      const source = `const BUILD = ${JSON.stringify({ name, files, library })};\n${read('src/service-worker.js')}`;
      this.emitFile({ type: 'asset', fileName: 'service-worker.js', source });
    },
  };
}

/** A sandbox can download nothing, so its worker is one classic script with all that it might import. */
function sandboxedWorker() {
  let isSandboxed;
  return {
    name: 'sandboxed-worker',
    options: ({ input }) => void (isSandboxed = input.endsWith('/sandboxed.ts')),
    outputOptions: (options) => (isSandboxed ? { ...options, format: 'iife', inlineDynamicImports: true } : null),
  };
}

/** @param {{ folder: string, jdk?: string }} options */
export async function buildSite({ folder, jdk }) {
  await build({
    configFile: false,
    root: fileURLToPath(new URL('.', import.meta.url)),
    mode: 'production',
    base: './',
    logLevel: 'warn',
    plugins: [tazza({ jdk }), serviceWorker()],
    define: { COLLECTOR_SOURCE: JSON.stringify(read('../../examples/collectors/copying.js')) },
    resolve: { conditions: ['@tazza/source', ...defaultClientConditions] },
    esbuild: { jsx: 'automatic', jsxImportSource: 'preact', jsxDev: false },
    worker: { format: 'es', plugins: () => [sandboxedWorker()] },
    build: {
      outDir: folder,
      emptyOutDir: true,
      // The first releases with `light-dark()`.
      target: ['chrome123', 'firefox120', 'safari17.5'],
      chunkSizeWarningLimit: 1000,
      reportCompressedSize: false,
    },
  });
}
