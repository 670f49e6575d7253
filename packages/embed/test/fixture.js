import { execFileSync } from 'node:child_process';
import { mkdtempSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { testJdk } from '../../../tools/test-jdk.js';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** A fresh build of the API, and the compiled sample. Under `node_modules`, vitest leaves the bundle to Node. */
export async function buildFixture() {
  const folder = mkdtempSync(join(tmpdir(), 'tazza-embed-'));
  const dist = join(folder, 'node_modules/api');
  const classes = join(folder, 'clässes here');
  process.env.TAZZA_CACHE_DIR = join(folder, 'cache');
  execFileSync(process.execPath, [path('../../../../apps/cli/build-api.js'), dist]);
  symlinkSync(path('../../../../apps/cli/node_modules/koffi'), join(folder, 'node_modules/koffi'));
  const compiled = join(folder, 'compiled');
  execFileSync(join(testJdk(), 'bin/javac'), ['-d', compiled, path('Sample.java'), path('Confined.java')]);
  renameSync(compiled, classes);
  const url = pathToFileURL(join(dist, 'api.mjs')).href;
  return { api: await import(url), url, folder, classes, remove: () => rmSync(folder, { recursive: true }) };
}
