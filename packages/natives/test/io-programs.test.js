import { testPrograms } from '@tazza/testkit';
import { natives } from '../src/index.ts';
import { holdToDeclaredEffects } from './effects.js';

holdToDeclaredEffects(natives);
testPrograms(new URL('io-programs', import.meta.url), { extraRuns: 2 });
