// Runs the benchmarks of tools/bench in the built site.
import fs from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { chromium } from 'playwright-core';
import { provideChromium } from '../../tools/setup/browser.js';
import { root } from '../../tools/setup/shell.js';
import { Site } from './test/site.js';
import { serve } from './test/static-host.js';

/** Runs `mainClass`, which is among the classes in `folder`, in a browser of its own. Resolves to what it prints. */
export async function runInPage(folder, mainClass, args) {
  const dist = join(root, 'apps/web/dist');
  if (!fs.existsSync(dist)) throw new Error('Build the site first: npm run web -- --no-serve');
  const classes = fs.readdirSync(folder).filter((name) => name.endsWith('.class'));
  const jar = zipSync({
    'META-INF/MANIFEST.MF': Buffer.from(`Main-Class: ${mainClass}\n`),
    ...Object.fromEntries(classes.map((name) => [name, fs.readFileSync(join(folder, name))])),
  });
  const [host, browser] = [await serve(dist), await chromium.launch({ executablePath: provideChromium() })];
  try {
    const site = new Site(await browser.newPage(), host);
    await site.open();
    await site.drop({ 'bench.jar': jar });
    await site.button('Settings').click();
    await site.page.getByLabel('Heap size').selectOption('512 MiB');
    await site.page.getByLabel('Arguments').fill(args.join(' '));
    await site.page.keyboard.press('Escape');
    return await site.runToEnd();
  } finally {
    await browser.close();
    host.close();
  }
}
