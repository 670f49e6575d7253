import { share, testPrograms } from '@tazza/testkit';

// The programs that fill the heap or work through large arrays take seconds each.
for (const folder of ['programs', ...share('costly programs', ['exhaustion', 'long-runs'])])
  testPrograms(new URL(folder, import.meta.url));
