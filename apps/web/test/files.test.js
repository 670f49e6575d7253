import { expect, test } from './fixture.js';
import { classPrinting, jarPrinting } from './jars.js';
import { Site } from './site.js';

test('a dropped jar runs on under 3 MB and lasts over a reload; so does a class file', async ({ site }) => {
  // With time standing still, a slow machine is not taken for an idle visitor, who would get the compiler.
  await site.page.clock.pauseAt('2100-01-01');
  await site.open();
  await site.drop({ 'my app é.jar': jarPrinting('app/Start', 'from the jar') });
  expect(await site.runToEnd()).toBe('from the jar\n');
  expect(site.host.bytes).toBeLessThan(3e6);

  await site.saved();
  await site.page.reload();
  expect(await site.runToEnd()).toBe('from the jar\n');
  await site.drop({ 'Hello.class': classPrinting('deep/Hello', 'from the class') });
  expect(await site.runToEnd()).toBe('from the class\n');
});

test('bad files, a failed download, a full quota and a second tab lose no edits', async ({ site }) => {
  const { page, host } = site;
  const alert = (text) => page.getByRole('alert').filter({ hasText: text }).waitFor();
  const devTools = await page.context().newCDPSession(page);
  const { origin } = new URL(host.url);
  const limit = (quotaSize) => devTools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize });
  await limit(1);
  host.refuses = /\.bin$/;
  await site.open();
  await site.write('class Main { void main() {} } // mine');
  await alert('storage quota is full');
  await site.drop({ 'fake.jar': 'no zip', '<i>.class': 'no class' });
  await alert(/<i>\.class is not a class file.*fake\.jar is not a jar/);
  expect(await site.runToEnd()).toMatch(/^Error: could not download /);

  expect(await site.download('Main.java')).toContain('// mine');
  await limit(undefined);
  await site.write('// first tab');
  await page.getByText('storage quota is full').waitFor({ state: 'detached' });
  await site.saved();

  const second = new Site(await page.context().newPage(), host);
  await second.open();
  expect(await second.editor.textContent()).toBe('// first tab');
  await second.write('// second tab');
  await second.saved();
  await site.write('// first tab again');
  await page.getByText('saved as “Hello, world (copy)”').waitFor();
  await site.saved();
  await page.reload();
  expect(await site.editor.textContent()).toBe('// first tab again');
  await page.getByLabel('Examples and projects').selectOption({ index: 1 });
  await expect.poll(() => site.editor.textContent()).toBe('// second tab');
});
