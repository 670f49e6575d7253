import { fileURLToPath } from 'node:url';
import { compile, hotspot, share, tazza, testJdks, testPrograms } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { natives } from '../src/index.ts';
import { holdToDeclaredEffects } from './effects.js';

holdToDeclaredEffects(natives);
testPrograms(new URL('lang-programs', import.meta.url), { extraRuns: 2 });

test.each(share('no debug information', testJdks()))(
  'messages about null in classes with no debug information, on JDK $feature',
  async (jdk) => {
    const source = fileURLToPath(new URL('lang-programs/NullPointerMessages.java', import.meta.url));
    const command = ['-cp', await compile([source], { jdk, options: ['-g:none'] }), 'NullPointerMessages'];
    const expected = await hotspot(command, { jdk });
    expect(expected.stdout).toContain('<parameter1>');
    expect(await tazza(command, { jdk })).toEqual(expected);
  },
);
