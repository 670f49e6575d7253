// Builds the site and starts one browser, for all the tests. TAZZA_SITE names a built site to use instead.
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { provideChromium } from '../../../tools/setup/browser.js';
import { root, run } from '../../../tools/setup/shell.js';

export default async function setUp({ provide }) {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'tazza-web-'));
  const folder = process.env.TAZZA_SITE ?? join(scratch, 'site');
  const build = [process.execPath, join(root, 'tools/web.js'), '--no-serve', '--out', folder];
  // Vite goes by NODE_ENV, which vitest has set.
  const env = { ...process.env, NODE_ENV: 'production' };
  if (!process.env.TAZZA_SITE && !run(build, { env })) throw new Error('the site could not be built');
  const browser = await chromium.launchServer({ executablePath: provideChromium(), host: '127.0.0.1' });
  provide('siteFolder', folder);
  provide('browserAddress', browser.wsEndpoint());
  return async () => {
    await browser.close();
    fs.rmSync(scratch, { recursive: true, force: true });
  };
}
