import { testPrograms } from '@tazza/testkit';

testPrograms(new URL('io-programs', import.meta.url));
