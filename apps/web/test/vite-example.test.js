import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { root } from '../../../tools/setup/shell.js';
import { expect, test } from './fixture.js';
import { serve } from './static-host.js';

test('examples/vite builds, and calls Java on the thread of its page', async ({ site: { page } }) => {
  const folder = fs.mkdtempSync(join(tmpdir(), 'tazza-vite-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const cwd = join(root, 'examples/vite');
  execFileSync(process.execPath, ['node_modules/vite/bin/vite.js', 'build', '--outDir', folder], {
    cwd,
    stdio: 'pipe',
  });
  const host = await serve(folder);
  onTestFinished(host.close);

  await page.goto(host.url);
  const answer = () => page.locator('output').textContent();
  await expect.poll(answer).toBe('1000000000000000000117');
  await page.getByRole('textbox').fill('x');
  await expect.poll(answer).toBe('unknown (java.lang.NumberFormatException)');
});
