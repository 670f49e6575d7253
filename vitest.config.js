import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { readResults } from './tools/test-results.js';

const tool = (name) => new URL(`tools/${name}.js`, import.meta.url);

/** Adds to the results, and leaves out the files that have passed by them. */
function listing(results) {
  const passed = readResults(results).filter(({ failures }) => failures.length === 0);
  return {
    reporters: ['default', fileURLToPath(tool('test-results'))],
    exclude: passed.map(({ file }) => relative(process.cwd(), file)),
    passWithNoTests: passed.length > 0,
  };
}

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
    ...(process.env.TAZZA_TEST_RESULTS && listing(process.env.TAZZA_TEST_RESULTS)),
    experimental: { viteModuleRunner: false, nodeLoader: false },
    execArgv: ['--conditions=@tazza/source', '--import', tool('typescript-hooks').href],
  },
});
