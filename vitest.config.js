import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const tool = (name) => new URL(`tools/${name}.js`, import.meta.url);

// Packages import each other's sources, so a test needs no build. Node imports them itself: Vite's module runner makes
// each use of an import a call, which halves the speed of the VM.
export default defineConfig({
  test: {
    include: ['test/**/*.test.{js,ts}'],
    testTimeout: 120_000,
    hookTimeout: 300_000,
    isolate: false,
    globalSetup: fileURLToPath(tool('test-folder')),
    setupFiles: process.env.NODE_V8_COVERAGE ? [fileURLToPath(tool('take-coverage'))] : [],
    experimental: { viteModuleRunner: false, nodeLoader: false },
    execArgv: ['--conditions=@tazza/source', '--import', tool('typescript-hooks').href],
  },
});
