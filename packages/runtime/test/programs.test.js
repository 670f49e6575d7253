import { testPrograms } from '@tazza/testkit';
import { costly } from './costly.js';

const folders = ['programs', 'continuations', ...['exhaustion', 'long-runs'].filter((name) => costly.includes(name))];
for (const folder of folders) testPrograms(new URL(folder, import.meta.url));
