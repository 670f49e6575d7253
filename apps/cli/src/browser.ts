// What `import ... from 'tazza'` gives in a browser.
import { createVm as create, type CreateVmOptions, type JavaVm } from '@tazza/vm/browser';

export { deleteStorage, JavaException, OutOfFuelError, VmExitedError, WouldBlockError } from '@tazza/vm/browser';

/** Where the Vite plug-in has put the class library, if it is in use. */
declare const TAZZA_JDK: string | undefined;

/** Starts a JVM inside this page or worker. */
export function createVm(options?: CreateVmOptions): Promise<JavaVm> {
  // Vite takes `new URL(text, import.meta.url)` for a file to bundle.
  const { url } = import.meta;
  return create(options, typeof TAZZA_JDK === 'string' ? new URL(TAZZA_JDK, url) : undefined);
}
