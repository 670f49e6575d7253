// Stands for `load-recorder.ts` of `@tazza/management` in the bundles for Node.
import shared from 'tazza:recorder/shared';
import { runApart } from '../run-apart.ts';

let loaded: unknown;

export function loadRecorder(): unknown {
  return (loaded ??= runApart('recorder', shared()));
}
