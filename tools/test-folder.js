// Vitest's global set-up: one temporary folder for a run, which goes even if a test's process has crashed.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setUp() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tazza-')));
  process.env.TAZZA_TEST_FOLDER = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
