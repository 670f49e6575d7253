import { testPrograms } from '@tazza/testkit';

testPrograms(new URL('programs', import.meta.url), { extraRuns: 2 });
