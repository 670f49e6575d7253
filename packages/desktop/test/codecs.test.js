import { testPrograms } from '@tazza/testkit';

testPrograms(new URL('codecs/', import.meta.url), { extraRuns: 1 });
