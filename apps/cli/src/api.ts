// What `import ... from 'tazza'` gives.
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createVm as create, type CreateVmOptions, type JavaVm } from '@tazza/vm/embed';
import { tazzaCommand } from './tazza-command.ts';

export * from '@tazza/vm/embed';

/** Starts a JVM inside this process. */
export function createVm(options?: CreateVmOptions): Promise<JavaVm> {
  return create(options, TAZZA_BUILD_ID, tazzaCommand(join(dirname(fileURLToPath(import.meta.url)), 'tazza.js')));
}

/** In a browser: deletes a store that `storage` has named, with all its files. It rejects while a VM uses the store. */
export function deleteStorage(name: string): Promise<void> {
  return Promise.reject(new TypeError(`there is no store ${name} in Node, where Java's files are on the disk`));
}
