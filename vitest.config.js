import { defineConfig } from 'vitest/config';

// Packages import each other's sources, so a test needs no build. Node imports them itself: Vite's module runner makes
// each use of an import a call, which halves the speed of the VM.
export default defineConfig({
  test: {
    include: ['test/**/*.test.{js,ts}'],
    testTimeout: 120_000,
    hookTimeout: 300_000,
    isolate: false,
    experimental: { viteModuleRunner: false, nodeLoader: false },
    execArgv: ['--conditions=@tazza/source', '--import', new URL('tools/typescript-hooks.js', import.meta.url).href],
  },
});
