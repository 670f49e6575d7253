import { defineConfig, mergeConfig } from 'vitest/config';
import shared from '../../vitest.config.js';

export default mergeConfig(
  shared,
  // A page keeps two cores busy by itself.
  defineConfig({
    test: { globalSetup: 'test/global-setup.js', fileParallelism: false, expect: { poll: { timeout: 60_000 } } },
  }),
);
