// What `import ... from 'tazza'` gives.
import { createVm as create, type CreateVmOptions, type JavaVm } from '@tazza/vm/embed';

export * from '@tazza/vm/embed';

/** Starts a JVM inside this process. */
export function createVm(options?: CreateVmOptions): Promise<JavaVm> {
  return create(options, TAZZA_BUILD_ID);
}
