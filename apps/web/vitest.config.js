import { defineConfig, mergeConfig } from 'vitest/config';
import { importSource } from '../../tools/import-source.js';
import shared from '../../vitest.config.js';

/** Under `npm test`, these take turns. */
const COSTLY = ['offline', 'real-projects', 'watch-debugging', 'watch-panels', 'watch-stepping'];

const { share } = await importSource(new URL('../../packages/testkit/src/share.ts', import.meta.url));
const taken = process.env.TAZZA_TEST_RESULTS ? share('site', COSTLY, 2) : COSTLY;
const exclude = COSTLY.filter((name) => !taken.includes(name)).map((name) => `test/${name}.test.js`);

export default mergeConfig(
  shared,
  // A page keeps two cores busy by itself.
  defineConfig({
    test: {
      globalSetup: 'test/global-setup.js',
      exclude,
      fileParallelism: false,
      expect: { poll: { timeout: 60_000 } },
    },
  }),
);
