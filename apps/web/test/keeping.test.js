// Nothing that a user or a program has made is lost. One visitor's session, in order.
import { afterAll, beforeAll, test } from 'vitest';
import { expect, visit } from './fixture.js';
import links from './format-1/links.json' with { type: 'json' };
import records from './format-1/saved.json' with { type: 'json' };

const program = (body, name = 'Main') => `import java.nio.file.*;
public class ${name} {
    public static void main(String[] args) throws Exception {
        ${body}
    }
}`;

let site;
let page;
beforeAll(async () => {
  site = await visit();
  page = site.page;
  await site.open();
});
afterAll(() => site.close());

const tabs = () => page.getByRole('tab').allTextContents();

test('what a program writes is kept when it is stopped, run again, or left for another project', async () => {
  await site.write(
    program(`var log = Path.of("log.txt");
        Files.writeString(log, "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        System.out.println("has " + Files.readString(log) + ".");
        while (true) {}`),
  );
  for (const text of ['has x.', 'has xx.']) {
    await site.run();
    await site.waitForOutput(text);
  }
  await site.button('Stop').click();
  await expect.poll(async () => (await site.savedFiles())['log.txt']).toBe('xx');
  await site.run();
  await site.waitForOutput('has xxx.');
  await site.choose('Threads');
  expect(await tabs()).toEqual(['Kitchen.java']);
  await page.getByLabel('Examples and projects').selectOption({ index: 0 });
  await expect.poll(tabs).toEqual(['Main.java', 'log.txt']);
  expect(await site.download('log.txt')).toBe('xxx');
  await page.getByRole('tab', { name: 'Main.java' }).click();
});

test('a program that waits has its files saved, and leaves the focus to whoever is typing', async () => {
  const source = program(`if (Files.notExists(Path.of("early.txt"))) Files.writeString(Path.of("early.txt"), "e");
        System.in.read();`);
  await site.write(source);
  await page.keyboard.press('Control+Enter');
  await page.keyboard.type('//');
  await site.status.filter({ hasText: 'Waiting for input' }).waitFor();
  await site.notice('The program wrote early.txt.');
  await page.keyboard.type(' more');
  expect(await site.savedFiles()).toMatchObject({ 'early.txt': 'e', 'Main.java': `${source}// more` });
  await page.keyboard.press('Control+Enter');
  await page.locator('textarea:focus').waitFor();
  expect(await page.locator('.message').count()).toBe(0);
});

test('many files, odd names, empty folders, moves and deletions all stay, though an error ends the VM', async () => {
  await site.write(
    program(`Files.createDirectories(Path.of("empty/inner"));
        Files.createDirectory(Path.of("many"));
        for (int i = 0; i < 300; i++) Files.writeString(Path.of("many/" + i), "" + i);
        for (var name : new String[] {"12:30.log", "a\\\\b", "constructor"}) Files.writeString(Path.of(name), name);
        Files.move(Path.of("log.txt"), Path.of("many/moved.txt"));
        Files.delete(Path.of("early.txt"));
        Files.createSymbolicLink(Path.of("link"), Path.of("many"));
        Class.forName("javax.sql.rowset.RowSetWarning");`),
  );
  site.host.refuses = /\/modules\//;
  const printed = await site.runToEnd();
  site.host.refuses = undefined;
  expect(printed).toMatch(/^Error: could not download/);
  expect(await site.notice('wrote 304 files')).toMatch(
    /deleted log.txt, early.txt\. Could not keep link\. .* no links/,
  );
  await site.write(
    program('System.out.println(Files.isDirectory(Path.of("empty/inner")) + " " + Files.exists(Path.of("log.txt")));'),
  );
  expect(await site.runToEnd()).toBe('true false\n');
  const files = await site.savedFiles();
  expect(Object.keys(files)).toHaveLength(305);
  expect(files).toMatchObject({ '12:30.log': '12:30.log', 'a\\b': 'a\\b', 'many/299': '299', 'many/moved.txt': 'xxx' });
});

test('a double click deletes one file, and each that is deleted can be brought back', async () => {
  const before = await site.savedFiles();
  await page.getByRole('treeitem', { name: '12:30.log' }).click();
  await site.button('Delete this file').dblclick();
  await page.getByRole('treeitem', { name: 'many' }).press('Delete');
  expect(Object.keys(await site.savedFiles())).toEqual(['Main.java', 'a\\b', 'constructor']);
  await site.button('Undo').click();
  await page.getByText('Deleted (2)').click();
  await site.button('Restore 12:30.log').click();
  expect(await site.savedFiles()).toEqual(before);
});

test('undo goes back past the renaming of a file', async () => {
  await page.getByRole('tab', { name: 'Main.java' }).click();
  const before = await site.editor.textContent();
  await site.write(program('System.out.println("renamed");', 'Other'));
  expect(await site.runToEnd()).toBe('renamed\n');
  await page.getByRole('textbox', { name: 'Code editor: Other.java' }).press('Control+z');
  expect(await site.editor.textContent()).toBe(before);
});

const SHOP = 'a|b c 40 [one, two €]\n';

async function settings() {
  await site.button('Settings').click();
  const labels = ['Collector', 'Heap size', 'Stack size'];
  const values = await Promise.all(labels.map((label) => page.getByLabel(label, { exact: true }).inputValue()));
  values.push(await page.getByLabel('JIT').isChecked());
  await page.keyboard.press('Escape');
  return values;
}

test('links of format 1 open whole', async () => {
  await page.goto(site.host.url + links['Café shop']);
  await site.notice('came with a link');
  expect(await tabs()).toEqual(['Main.java', 'tax.jar', 'prices.bin', 'notes é.txt', 'Cart.java']);
  expect(await settings()).toEqual(['g1', `${2 ** 26}`, `${2 ** 19}`, false]);
  expect(await site.runToEnd()).toBe(SHOP);
  await page.goto(site.host.url + links['Your own collector']);
  await page.getByRole('tab', { name: 'collector.js' }).waitFor();
  expect(await site.runToEnd()).toBe('7\n');
});

test('so do its saved projects, and a reload opens the project and the file that were open', async () => {
  await page.evaluate(async (given) => {
    const request = indexedDB.open('tazza');
    await new Promise((resolve) => (request.onsuccess = resolve));
    const transaction = request.result.transaction('projects', 'readwrite');
    for (const [key, value] of Object.entries(given)) {
      const record = typeof value === 'string' ? Uint8Array.from(atob(value), (c) => c.charCodeAt(0)) : value;
      transaction.objectStore('projects').put(record, key);
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, records);
  await site.open();
  await site.choose('Your own collector');
  expect((await settings())[0]).toBe('collector.js');
  await site.choose('Café shop');
  const before = await site.savedFiles();
  await page.getByRole('tab', { name: 'notes é.txt' }).click();
  await page.reload();
  await page.getByRole('textbox', { name: 'Code editor: notes é.txt' }).waitFor();
  expect(await settings()).toEqual(['g1', `${2 ** 26}`, `${2 ** 19}`, false]);

  // This saves it in today's format.
  await site.write('three\n');
  expect(await site.savedFiles()).toEqual({ ...before, 'notes é.txt': 'three\r\n' });
  await page.reload();
  expect(await site.runToEnd()).toBe('a|b c 40 [three]\n');
});
