// Vitest's global set-up: the packages' own Java classes, and one temporary folder for a run, which
// goes even if a test's process has crashed.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { provideJavaClasses } from './java-classes.js';

export default async function setUp() {
  await provideJavaClasses();
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tazza-')));
  process.env.TAZZA_TEST_FOLDER = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
