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
