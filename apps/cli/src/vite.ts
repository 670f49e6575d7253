// What `import tazza from 'tazza/vite'` gives.
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import sirv from 'sirv';
import type { Plugin } from 'vite';
import { provideWebLibrary, type WebLibrary } from './web-library.ts';

export interface TazzaOptions {
  /** The folder of a JDK, or `bundled`. The default is what the `tazza` command would pick. */
  jdk?: string;
}

/** Serves the class library with the page, and puts it in the build, where `createVm` finds it. */
export default function tazza(options: TazzaOptions = {}): Plugin {
  if (typeof options !== 'object' || !options) throw new TypeError('the options must be an object such as { jdk }');
  const { jdk } = options;
  if (jdk !== undefined && typeof jdk !== 'string') throw new TypeError("jdk must be a folder, or 'bundled'");
  let library: WebLibrary;
  let path: string;
  return {
    name: 'tazza',
    async config({ build, worker }, { command, isPreview }) {
      if (isPreview) return undefined;
      library = await provideWebLibrary(jdk);
      // In a build it lies beside the scripts, so that it is found under any base.
      path = command === 'build' ? join(build?.assetsDir ?? 'assets', library.name) : `/@tazza/${library.name}`;
      return {
        define: { TAZZA_JDK: JSON.stringify(`${command === 'build' ? library.name : path}/`) },
        // Parts of the VM load on first use, and only a worker that is a module can have them apart.
        worker:
          worker?.format === 'iife' ? { rollupOptions: { output: { inlineDynamicImports: true } } } : { format: 'es' },
      };
    },
    configureServer({ middlewares }) {
      for (const folder of library.folders) middlewares.use(path, sirv(folder, { dev: true }));
    },
    writeBundle({ dir = '.' }) {
      if (this.environment.config.consumer !== 'client') return;
      for (const folder of library.folders.toReversed()) fs.cpSync(folder, resolve(dir, path), { recursive: true });
    },
  };
}
