// testkit's choice of JDKs, for the tools, which run with no hooks for TypeScript.
import { importSource } from './import-source.js';

const jdks = await importSource(new URL('../packages/testkit/src/jdks.ts', import.meta.url));

/** @returns {string} its home */
export const testJdk = () => jdks.testJdk().home;
export const { testJdks } = jdks;
