import { afterAll, expect, test } from 'vitest';
import { visit } from './fixture.js';
import { Watch } from './watch.js';

const site = await visit();
const watch = new Watch(site);
const { page } = site;
await site.open();
afterAll(() => site.close());

const local = async (name) => (await watch.items('Local variables')).find((item) => item.includes(` ${name} `));
const markedLines = () => watch.region('Source').getByRole('button', { pressed: true }).allTextContents();

async function goToLine(number) {
  await site.editor.press('ControlOrMeta+Home');
  for (let line = 1; line < number; line++) await page.keyboard.press('ArrowDown');
}

async function type(line) {
  await watch.says('waits for input');
  await page.getByRole('textbox', { name: /input/i }).fill(line);
  await page.keyboard.press('Enter');
}

test('values are whole, every element can be reached, and a map reads as its entries', async () => {
  await watch.choose('The heap', 'Graph');
  await site.write(`import java.util.*;
public class Graph {
  public static void main(String[] args) {
    long chance = new Random().nextLong(), theSmallestNumberThatALongCanPossiblyHold = Long.MIN_VALUE;
    double[] tiny = {-Double.MIN_NORMAL};
    int[] squares = new int[100];
    for (int i = 0; i < 100; i++) squares[i] = i * i;
    var ages = new TreeMap<>(Map.of("Ada", 36, "Bob", 7));

    System.out.println("Name?");
    String name = new Scanner(System.in).nextLine();
    System.out.println("Hello " + name);
    try {
      fail(name);
    } finally {
      System.out.println("finally");
    }
  }
  static void fail(String name) {
    throw new IllegalStateException(name);
  }
}`);
  await goToLine(9);
  await page.keyboard.press('ControlOrMeta+b');
  await site.run();
  // The breakpoint was on a blank line.
  await watch.says('Breakpoint in Graph.main(String[]), line 10');
  await expect.poll(markedLines).toEqual(['10']);
  expect(await site.status.textContent()).toBe('Paused');
  const heap = watch.region('Heap');
  await watch.shows(heap, /-2.2250738585072014E-308.*size 2.*"Ada" → 36"Bob" → 7/);
  const cutOff = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent);
  expect(await page.locator('.w-slot, .w-slot > *, .w-value > *, .w-box-head > *').evaluateAll(cutOff)).toEqual([]);
  await site.button('Later elements').click();
  await watch.shows(heap, '[31] 961');
  await page.getByLabel('First index shown').fill('99');
  await page.keyboard.press('Enter');
  await watch.shows(heap, '[99] 9801');
  await site.button('Show fields').click();
  await watch.shows(heap, 'TreeMap$Entry');
});

test('Back passes over input, and an exception pauses where it is thrown, through finally', async () => {
  const chance = await local('chance');
  await watch.region('Source').getByRole('button', { pressed: true }).focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'Space']) await page.keyboard.press(key);
  await site.button('Continue').click();
  await type('Ada');
  await watch.says('line 12');
  await watch.press('Continue', 'Uncaught exception in Graph.fail(String), line 20');
  await watch.region('Thread main').getByRole('link', { name: 'Graph.main' }).click();
  await watch.shows(watch.panels, 'Showing the caller Graph.main(String[]), line 14');
  await watch.says('Uncaught exception in Graph.fail(String), line 20');
  await watch.press('Continue', 'The program has ended');
  await site.waitForOutput('finally');
  await watch.press('Step back', 'Uncaught exception in Graph.fail');
  await watch.press('Step back', 'line 12');
  await expect.poll(() => site.output()).toBe('Name?\nAda\n');
  await watch.press('Step back', 'line 10');
  expect([await site.output(), await local('chance')]).toEqual(['', chance]);
  await watch.press('Continue', 'line 12');
  expect(await local('name')).toContain('"Ada"');

  // Without its VM, a run goes back in a new one.
  await watch.press('Continue', 'Uncaught exception');
  await site.button('Stop').click();
  await watch.press('Step back', 'Uncaught exception');
  await watch.press('Step back', 'line 12');
  expect(await local('chance')).toBe(chance);
  await watch.press('Debug', 'line 4');
  await watch.press('Continue', 'line 10');
  expect(await local('chance')).not.toBe(chance);
});

test('breakpoints follow their lines through an edit, and the page says that the code is stale', async () => {
  await goToLine(4);
  await page.keyboard.insertText('// one\n// two\n');
  await watch.shows(watch.panels.getByRole('alert'), 'The running code is stale: Graph.java');
  await watch.shows(page.locator('.current-line'), 'Name?');
  await site.button('Continue').click();
  await type('Bob');
  await watch.says('Breakpoint in Graph.main(String[]), line 12');
  await watch.shows(page.locator('.current-line'), 'Hello');
  expect(await markedLines()).toEqual(['10', '12']);
});

test('on a phone the buttons and the current line stay in view', async () => {
  await page.setViewportSize({ width: 390, height: 740 });
  await watch.press('Debug', 'line 6');
  expect(await watch.panels.getByRole('alert').count()).toBe(0);
  const isInSight = (element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(element.ownerDocument.elementFromPoint(Math.max(left, 0) + 20, top + height / 2));
  };
  for (const line of [7, 8, 9]) {
    await page.locator('#w-panel').evaluate((panel) => (panel.scrollTop += 150));
    await page.keyboard.press('F10');
    await watch.says(`line ${line}`);
    for (const part of [site.button('Step over'), watch.region('Source').locator('[aria-current=true]')])
      await expect.poll(() => part.evaluate(isInSight)).toBe(true);
  }
  await page.setViewportSize({ width: 1400, height: 900 });
});

test('Back goes on from a saved state, files included, and does not run the program again', async () => {
  await watch.choose('The heap', 'Graph');
  await site.write(`import java.io.*;
public class Graph {
  public static void main(String[] args) throws Exception {
    var log = new FileOutputStream("log.txt");
    long sum = 0;
    for (int i = 0; i < 3_000_000; i++) sum += new int[i % 9].length;
    log.write(65);
    System.out.println(sum + " " + new File("log.txt").length()); } }`);
  await goToLine(7);
  await page.keyboard.press('F9');
  await site.run();
  await watch.says('line 7');
  const workers = page.workers();
  await watch.press('Continue', 'The program has ended');
  await watch.press('Step back', 'line 7');
  await watch.press('Continue', 'The program has ended');
  await watch.shows(site.status, 'Exited with status 0');
  expect(await site.output()).toBe('11999991 1\n');
  expect(workers.filter((worker) => !page.workers().includes(worker))).toHaveLength(0);
});
