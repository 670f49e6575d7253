// A bundle of the VM puts a file of its own in the place of this one.
export type RecorderPackage = typeof import('./recorder/index.ts');

/** A promise makes the thread that asks wait, which a synchronous call cannot do. */
export function loadRecorder(): RecorderPackage | Promise<RecorderPackage> {
  return import('./recorder/index.ts');
}
