// Bundles the network of a page apart, as `build-desktop.js` does Java 2D.
import { join } from 'node:path';
import { script, sharedModule } from './bundle-apart.js';
import { here } from './bundle.js';

const SOURCE = join(here, '../../packages/network/src');
const LOAD = `import shared from 'tazza:network-shared';
let loaded;
export const loadNetwork = async () => (loaded ??= (await import('tazza:network')).default(shared()));`;

/** The text of `network.mjs`, and esbuild's plug-in for the bundle that loads it. */
export async function buildNetwork() {
  const { code, imported } = await script(join(SOURCE, 'page-network.ts'));
  const setup = ({ onResolve, onLoad }) => {
    onLoad({ filter: /packages[\\/]network[\\/]src[\\/]load\.ts$/ }, () => ({ contents: LOAD }));
    onResolve({ filter: /^tazza:network$/ }, () => ({ path: './network.mjs', external: true }));
    onResolve({ filter: /^tazza:network-shared$/ }, () => ({ path: 'shared', namespace: 'network' }));
    onLoad({ filter: /./, namespace: 'network' }, () => ({ contents: sharedModule(imported), resolveDir: SOURCE }));
  };
  return { code, plugin: { name: 'network', setup } };
}
