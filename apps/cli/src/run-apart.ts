import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runInThisContext } from 'node:vm';

/** Runs a script that `bundle-apart.js` has written beside this bundle, and gives its exports. */
export function runApart(name: string, shared: object): unknown {
  const filename = join(dirname(fileURLToPath(import.meta.url)), `${name}.mjs`);
  // Node 20 cannot import a module without waiting. This one is a single function.
  return runInThisContext(readFileSync(filename, 'utf8').replace('export default', ''), { filename })(shared);
}
