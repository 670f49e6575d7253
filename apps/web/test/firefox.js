// Runs the first example of the built site in Firefox: node apps/web/test/firefox.js [PATH_OF_FIREFOX]
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { firefox } from 'playwright-core';
import { Site } from './site.js';
import { serve } from './static-host.js';

const host = await serve(fileURLToPath(new URL('../dist', import.meta.url)));
// This channel drives a stock Firefox, over WebDriver BiDi.
const browser = await firefox.launch({
  channel: 'moz-firefox',
  executablePath: process.argv[2] ?? '/usr/bin/firefox-esr',
});
try {
  const site = new Site(await browser.newPage(), host);
  await site.open();
  assert.equal(await site.runToEnd(), 'Hello, world\n');
  console.log(`Firefox ${browser.version()} compiled and ran the first example.`);
} finally {
  await browser.close();
  host.close();
}
