import { chromium } from 'playwright-core';
import { expect, inject, test as base } from 'vitest';
import { Site } from './site.js';
import { serve } from './static-host.js';

export { expect };

/** A new visitor, with a host of their own. `close` fails if the page has thrown anything. */
export async function visit({ savesData = true, ...options } = {}) {
  const browser = await chromium.connect(inject('browserAddress'));
  const host = await serve(inject('siteFolder'));
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  // Or else every visit would download all that is kept for use offline.
  if (savesData)
    await context.addInitScript(() => Object.defineProperty(navigator.connection, 'saveData', { value: true }));
  const site = new Site(await context.newPage(), host);
  site.close = async () => {
    await browser.close();
    host.close();
    expect(site.errors).toEqual([]);
  };
  return site;
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern
  site: async ({}, use) => {
    const site = await visit();
    await use(site);
    await site.close();
  },
});
