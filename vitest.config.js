import { defineConfig } from 'vitest/config';

// Packages import each other's sources, so a test needs no build.
const conditions = ['@tazza/source', 'node'];

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: { include: ['test/**/*.test.{js,ts}'], testTimeout: 120_000, hookTimeout: 300_000 },
});
