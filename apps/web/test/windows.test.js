import { buffer } from 'node:stream/consumers';
import { expect, test } from './fixture.js';

test('a Swing example shows its window, is worked by mouse and keyboard, and gives a file', async ({ site }) => {
  const { page } = site;
  await site.open();
  await site.choose('Swing: a table');
  await site.run();
  const frame = page.getByRole('dialog', { name: 'Planets' });
  await frame.waitFor();
  const { x, y } = await frame.boundingBox();
  const colourAt = (left, top) =>
    frame
      .locator('.client canvas')
      .evaluate((canvas, at) => String(canvas.getContext('2d').getImageData(...at, 1, 1).data), [left, top]);

  // The first cell of the first row, right of its text, is white until it is selected.
  await expect.poll(() => colourAt(110, 85)).toBe('255,255,255,255');
  await page.mouse.click(x + 110, y + 85);
  await expect.poll(() => colourAt(110, 85)).toBe('184,207,229,255');
  await page.keyboard.type(' (Hermes)\n');
  await page.keyboard.press('Control+s');
  const saving = page.waitForEvent('download');
  await page.getByRole('dialog', { name: 'Save' }).getByRole('button', { name: 'Save and download' }).click();
  const download = await saving;
  expect(download.suggestedFilename()).toBe('planets.txt');
  expect(String(await buffer(await download.createReadStream()))).toMatch(
    /^\[Mercury \(Hermes\), 4879, 88.0, false\]\n\[Venus/,
  );

  await frame.getByRole('button', { name: 'Close' }).click();
  expect(await site.ended().textContent()).toMatch(/^Exited/);
  expect([await site.output(), await page.locator('.desktop').count()]).toEqual(['', 0]);
});
