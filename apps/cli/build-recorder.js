// Bundles Flight Recorder apart, so that only a program that records loads it.
import { join } from 'node:path';
import { bundleApart } from './bundle-apart.js';
import { here } from './bundle.js';

/** Writes the script into `folder`. Gives a function that makes esbuild's plug-in for 'node' or 'browser'. */
export async function buildRecorder(folder) {
  const setUpScript = await bundleApart('recorder', join(here, '../../packages/management/src/recorder'), folder);
  return (host) => ({
    name: 'recorder',
    setup(build) {
      const standIn = { path: join(here, `src/recorder/load-in-${host}.ts`), sideEffects: false };
      build.onResolve({ filter: /^\.\/load-recorder\.ts$/ }, () => standIn);
      setUpScript(build);
    },
  });
}
