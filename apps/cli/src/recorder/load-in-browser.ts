// Stands for `load-recorder.ts` of `@tazza/management` in the bundle for browsers.
import shared from 'tazza:recorder/shared';

let loaded: unknown;

export function loadRecorder(): unknown {
  return loaded ?? import('tazza:recorder').then((script) => (loaded ??= script.default(shared())));
}
