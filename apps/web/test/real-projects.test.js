// Projects as they lie on people's disks go in, run, and come out again. One visitor's session, in order.
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { afterAll, beforeAll, test } from 'vitest';
import { provideJar } from '../../../tools/setup/jars.js';
import { expect, visit } from './fixture.js';
import { jarPrinting } from './jars.js';

const debian = (name, ...jars) => Object.fromEntries(jars.map((jar) => [jar, fs.readFileSync(provideJar(name, jar))]));
const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, it]) => [path, Buffer.from(it)])));

const APP = 'src/main/java/com/acme/App.java';
const PRICE = 'src/main/java/com/acme/shop/Price.java';
const SHOP = {
  'pom.xml': '<project/>',
  [APP]: `package com.acme;
public class App {
    public static void main(String[] args) throws Exception {
        System.out.println(new String(App.class.getResourceAsStream("/greeting.txt").readAllBytes()));
        System.out.println(App.class.getModule().getName() + " " + com.acme.shop.Price.of(3));
        tool.Tool.main(args);
    }
}`,
  [PRICE]: Buffer.from(
    'package com.acme.shop;\r\npublic class Price { public static String of(int n) { return n + " \x80 caf\xe9"; } }\r\n',
    'latin1',
  ),
  'src/main/java/com/acme/tax/Price.java':
    'package com.acme.tax; class Price { void main() { System.out.println("tax"); } }',
  'src/main/resources/greeting.txt': 'hello',
  'src/test/java/com/acme/PriceTest.java': `package com.acme;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class PriceTest {
    @Test void fails() { assertEquals(1, 2); }
    @Nested class Inner {
        @Test @DisplayName("has its resources") void passes() { assertNotNull(getClass().getResource("/fixture.txt")); }
        @Test @Disabled("later") void waits() {}
    }
}`,
  'src/test/resources/fixture.txt': '',
  'lib/tool-1.0.jar': jarPrinting('tool/Tool', 'from the library'),
};
const OUTPUT = 'hello\nnull 3 € café\nfrom the library\n';

const scratch = fs.mkdtempSync(join(tmpdir(), 'tazza-projects-'));
let site;
let page;
beforeAll(async () => {
  site = await visit();
  page = site.page;
  await site.open();
});
afterAll(() => (fs.rmSync(scratch, { recursive: true }), site.close()));

function folderWith(name, files) {
  for (const [path, contents] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(scratch, name, path)), { recursive: true });
    fs.writeFileSync(join(scratch, name, path), contents);
  }
  return join(scratch, name);
}

const start = () => page.getByLabel('Start from');
const item = (path) => page.getByRole('tree').getByTitle(path, { exact: true });

test("a folder in Maven's layout becomes a project, and runs without JUnit's jars", async () => {
  await site.dropFromDisk(folderWith('my shöp', { ...SHOP, '.git/HEAD': '', 'target/classes/greeting.txt': 'old' }));
  expect(await site.notice('as the project “my shöp”')).toMatch(
    /Windows-1252: Price.java\. Left out: (.git, target|target, .git)\.$/,
  );
  expect(Object.keys(await site.savedFiles()).sort()).toEqual(Object.keys(SHOP).sort());
  expect(await page.getByRole('treeitem').allTextContents()).toEqual(
    'lib tool-1.0.jar src main java/com/acme shop Price.java tax Price.java App.java resources greeting.txt'
      .concat(' test java/com/acme PriceTest.java resources fixture.txt pom.xml')
      .split(' '),
  );
  expect(await site.runToEnd()).toBe(OUTPUT);
});

test('a source keeps its encoding when it is edited, and can be read in another', async () => {
  await item(PRICE).click();
  const encoding = page.getByLabel('Encoding');
  expect(await encoding.inputValue()).toBe('windows-1252');
  await encoding.selectOption('Windows-1251');
  await site.editor.filter({ hasText: 'Ђ cafй' }).waitFor();
  await site.editor.press('Control+End');
  await page.keyboard.insertText('// Ж');
  expect(await site.bytesFrom('Download this file')).toEqual(
    Buffer.concat([SHOP[PRICE], Buffer.from('// \xc6', 'latin1')]),
  );
  await encoding.selectOption('Windows-1252');
  await site.editor.filter({ hasText: '€ café' }).waitFor();
});

test('a new file gets its package, and a dropped source its folder', async () => {
  await site.button('New file').click();
  await page.getByLabel('File name').pressSequentially('till/Till\n');
  await site.drop({ 'Rate.java': 'package com.acme.tax; class Rate {}' });
  expect(await site.savedFiles()).toMatchObject({
    'src/main/java/com/acme/shop/till/Till.java': 'package com.acme.shop.till;\n\npublic class Till {\n}\n',
    'src/main/java/com/acme/tax/Rate.java': 'package com.acme.tax; class Rate {}',
  });
});

test('a library with a main class does not take over Run', async () => {
  await site.drop({ 'other.jar': jarPrinting('other/Other', 'not this') });
  await item('lib/other.jar').click();
  expect(await start().inputValue()).toBe(APP);
});

test("JUnit's tests run once its jars are there, with its launcher or without", async () => {
  await item('src/test/java/com/acme/PriceTest.java').click();
  expect(await site.runToEnd()).toMatch(/^Error: the tests need JUnit's jars.*junit-jupiter-api/);
  const parts = ['jupiter-api', 'jupiter-engine', 'platform-commons', 'platform-engine'];
  await site.drop(
    {
      ...debian('junit5', ...parts.map((part) => `junit-${part}.jar`)),
      ...debian('libopentest4j-java', 'opentest4j.jar'),
    },
    'Added 5 files',
  );
  const report = [
    '✘ PriceTest > fails()\n    org.opentest4j.AssertionFailedError: expected: <1> but was: <2>\n        at com.acme.PriceTest.fails(PriceTest.java:5)',
    '✔ PriceTest > Inner > has its resources',
    '- PriceTest > Inner > waits() was skipped: later',
  ];
  // JUnit promises no order.
  const entries = async () => new Set((await site.runToEnd()).trimEnd().split(/\n+(?! )/));
  expect(await entries()).toEqual(new Set([...report, 'Tests: 1 passed, 1 failed, 1 skipped']));
  expect(await site.status.textContent()).toContain('status 1');

  const old =
    'import org.junit.*; public class OldTest { @Test(expected = AssertionError.class) public void asserts() { assert false; } }';
  const more = { ...debian('junit5', 'junit-platform-launcher.jar'), ...debian('junit4', 'junit4.jar') };
  await site.drop({ ...more, ...debian('libhamcrest-java', 'hamcrest.jar'), 'OldTest.java': old }, 'OldTest.java');
  await start().selectOption('All tests');
  expect(await entries()).toEqual(new Set([...report, '✔ OldTest > asserts', 'Tests: 2 passed, 1 failed, 1 skipped']));
});

test('a module requires a jar, and finds its resources', async () => {
  await site.drop({ 'module-info.java': 'module acme.shop { requires tool; }' });
  await start().selectOption(APP);
  expect(await site.runToEnd()).toBe(OUTPUT.replace('null', 'acme.shop'));
});

test("the site's own zip gives the project back, with its settings and what it starts", async () => {
  await start().selectOption('src/main/java/com/acme/tax/Price.java');
  await item(APP).click();
  await site.button('Settings').click();
  await page.getByLabel('Arguments').fill('kept');
  const zip = await site.bytesFrom('Download as a zip');
  await page.keyboard.press('Escape');
  expect(Buffer.from(unzipSync(zip)[APP]).toString()).toBe(SHOP[APP]);
  const before = await site.savedFiles();
  await site.drop({ 'src.zip': zip }, 'as the project “my shöp 2”');
  expect(await site.savedFiles()).toEqual(before);
  await site.button('Settings').click();
  expect(await page.getByLabel('Arguments').inputValue()).toBe('kept');
  await page.keyboard.press('Escape');
});

test('a picked folder of exercises runs each alone, and a zip of data stays a zip', async () => {
  const exercise = (n) => `public class Main { public static void main(String[] a) { System.out.println(${n}); } }`;
  const chooser = page.waitForEvent('filechooser');
  await site.button('Add a folder').click();
  await (await chooser).setFiles(folderWith('week', { 'ex1/Main.java': exercise(1), 'ex2/Main.java': exercise(2) }));
  await site.notice('as the project “week”');
  await item('ex2/Main.java').click();
  await site.editor.press('F9');
  await site.run();
  await site.status.filter({ hasText: 'Paused' }).waitFor();
  expect(await page.locator('.current-line').textContent()).toBe(exercise(2));
  await page.getByRole('button', { name: 'Continue', exact: true }).click();
  await site.waitForOutput('2');
  await site.button('Watch').click();
  await site.drop({ 'data.zip': zipOf({ 'a/b.txt': 'b' }) }, 'data.zip as data');
  await item('data.zip').click();
  await site.button('Unpack').click();
  await site.notice('Added a/b.txt');
});

test('the choice of what to start lasts over a reload, whether it was made by opening or by choosing', async () => {
  await item('ex1/Main.java').click();
  await item('a/b.txt').click();
  await site.choose('my shöp 2');
  await page.reload();
  await item(APP).click();
  expect(await start().inputValue()).toBe('src/main/java/com/acme/tax/Price.java');
  await site.choose('week');
  expect(await start().inputValue()).toBe('ex1/Main.java');
});
