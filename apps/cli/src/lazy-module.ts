// Stands for `node:module` in the command's bundle. Loading that takes milliseconds, and most runs never call it.
import type * as Module from 'module';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- the bundle is CommonJS, and an import is not lazy
const loaded = (): typeof Module => require('module') as typeof Module;

export function createRequire(from: string | URL): NodeJS.Require {
  return loaded().createRequire(from);
}

export function register(...args: Parameters<typeof Module.register>): void {
  loaded().register(...args);
}
