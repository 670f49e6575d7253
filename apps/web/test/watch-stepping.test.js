import { afterAll, expect, test } from 'vitest';
import { visit } from './fixture.js';
import { Watch } from './watch.js';

const site = await visit();
const watch = new Watch(site);
const { page } = site;
await site.open();
afterAll(() => site.close());

test('steps by line and by bytecode, into, over, out and back, with breakpoints', async () => {
  await watch.choose('Frames and the operand stack', 'Frames');
  await watch.press('Debug', 'Paused in Frames.main(String[]), line 3');
  await watch.press('Step over', 'line 4');
  await page.getByLabel('Size of a step').selectOption('By bytecode');
  await watch.press('Step into', '3: invokestatic Frames.factorial:(I)J');
  expect(await watch.current('Source')).toContain('long product = factorial(n);');
  expect(await watch.current('Bytecode')).toContain('invokestatic');
  expect(await watch.items('Operand stack')).toEqual(['int 3']);
  expect(await watch.items('Local variables')).toEqual(['0 args String[0]', '1 n 3', '2 unset', '3 unset', '4 unset']);
  await watch.shows(watch.region('Thread main'), 'pc register 3');

  await page.keyboard.press('F11');
  await watch.says('Frames.factorial(int), line 14');
  await watch.shows(watch.region('Thread main'), 'JVM stack 2 frames');
  await watch.press('Step out', '6: lstore_2');
  expect(await watch.items('Operand stack')).toEqual(['long 6']);
  await watch.press('Step back', 'Frames.factorial(int), line 14');

  await site.button('Breakpoint at line 8').click();
  await watch.press('Continue', 'Breakpoint in Frames.main(String[]), line 8');
  expect(await watch.items('Local variables')).toContain('4 e ArithmeticException');
  expect(await watch.rows('Exception table')).toEqual(['7 14 17 ArithmeticException']);
  await watch.press('Continue', 'The program has ended');
  await site.waitForOutput('-6');
  await watch.press('Step back', 'line 8');
  expect(await site.output()).toBe('');
});

test('draws the heap from its roots, and going back repeats a collection', async () => {
  await watch.choose('The heap', 'Graph');
  await page.getByLabel('Size of a step').selectOption('By line');
  await watch.press('Debug', 'line 5');
  await site.button('Breakpoint at line 12').click();
  await watch.press('Continue', 'line 12');
  const objects = watch.region('Heap').locator('[data-object]');
  const before = await objects.allTextContents();
  expect(before).toEqual([
    expect.stringMatching(/^String\[0]/),
    expect.stringMatching(/^int\[2].*\[0] 8\[1] 9$/),
    expect.stringMatching(/^Node.*24 bytesname "Ada"scores int\[2]next Node$/),
    expect.stringMatching(/^Node.*name "Bob"/),
    expect.stringMatching(/^String.*"Ada"$/),
    expect.stringMatching(/^String.*"Bob"$/),
  ]);
  // Four variables, a static field, and three fields of each node.
  await expect.poll(() => page.locator('.w-arrow').count()).toBe(11);

  await watch.tab('Monitor');
  await site.button('Perform GC').click();
  await watch.shows(watch.table('Latest pauses'), 'Perform GC');
  await watch.tab('Step');
  await watch.press('Step over', 'line 13');
  const moved = await objects.allTextContents();
  expect(moved[1]).not.toBe(before[1]);
  await watch.press('Step over', 'line 14');
  await watch.press('Step back', 'line 13');
  expect(await objects.allTextContents()).toEqual(moved);
  await watch.press('Step over', 'line 14');
  expect((await objects.allTextContents()).join()).not.toContain('Bob');
  await objects.last().getByRole('button').click();
  await watch.shows(objects.last(), 'byte[3]');
});

test('the constant pool is resolved and the method table filled, step by step', async () => {
  await watch.choose('The method area', 'Linking');
  await watch.press('Debug', 'line 3');
  const entry = (text) => watch.table('Run-time constant pool').getByRole('row').filter({ hasText: text });
  await watch.shows(entry('Animal.sound'), 'symbolic');
  await watch.press('Step over', 'line 4');
  await watch.press('Step over', 'line 5');
  await watch.shows(entry('Animal.sound'), '→ Animal.sound()resolved');
  await watch.shows(entry('Animal.legs'), 'symbolic');
  await site.button('Dog').click();
  await watch.shows(watch.table('Method table'), 'Animal.sound()Dog.sound()');
  expect(await watch.rows('Instance fields')).toEqual(['8 int legs Animal', '12 boolean isGood Dog']);
  await page.getByLabel('Find a loaded class').fill('lang.integer');
  await page.getByRole('button', { name: 'java.lang.Integer', exact: true }).click();
  await watch.shows(watch.table('Static fields'), 'MAX_VALUE2147483647');
});

test('a class is loaded when it is named, and initialized when it is used', async () => {
  await watch.choose('Class loading', 'Loading');
  await watch.press('Debug', 'line 4');
  await watch.press('Step over', 'line 6');
  await watch.press('Step over', 'line 8');
  const child = async () => (await watch.rows('Classes')).find((row) => row.startsWith('Child'));
  await expect.poll(child).toMatch(/^Child app done pending pending 1 of \d+ pending$/);
  await watch.press('Step over', 'line 9');
  await expect.poll(child).toMatch(/^Child app done done done \d+ of \d+ done$/);
  expect((await watch.rows('Events')).slice(-4)).toEqual([
    'Child app initialization began',
    'Parent app initialization began',
    'Parent app initialized',
    'Child app initialized',
  ]);
  await watch.shows(watch.region('Class loaders'), /bootstrap.*platform.*app 3 classes/);
});

test('pauses where the stack overflows, and can go back there', async () => {
  await watch.choose('StackOverflowError', 'Recursion');
  await watch.press('Debug', 'line 3');
  await watch.press('Continue', /Uncaught exception in Recursion.countDown.*java.lang.StackOverflowError/);
  const stack = await watch.region('Thread main').textContent();
  expect(stack).toMatch(/JVM stack [\d,]{5,} frames.*n -\d{4,}.*more frames.*Recursion.main/);
  await watch.press('Continue', 'The program has ended');
  await watch.press('Step back', 'Uncaught exception');
  expect(await watch.region('Thread main').textContent()).toBe(stack);
});

test('a breakpoint opens Watch, a replay repeats input and threads, and names stay text', async () => {
  await watch.choose('The heap', 'Graph');
  await site.button('Watch').click();
  await site.write(`public class Graph {
    static int count;
    public static void main(String[] args) throws Exception {
      String name = new java.io.BufferedReader(new java.io.InputStreamReader(System.in)).readLine();
      Thread other = new Thread(() -> { while (true) count++; }, name);
      other.setDaemon(true);
      other.start();
      Thread.sleep(10);
      double chance = Math.random();
      Thread.sleep(10);
      System.out.println(chance); } }`);
  await page.keyboard.press('F9');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('F9');
  await site.run();
  await page.getByRole('textbox', { name: /input/i }).fill('<img src=x>');
  await page.keyboard.press('Enter');
  await watch.says('Breakpoint in Graph.main(String[]), line 10');
  const state = () => Promise.all([watch.items('Local variables'), watch.items('Static fields of Graph')]);
  const first = await state();
  expect(first[0]).toContain('1 name "<img src=x>"');
  await watch.region('Thread <img src=x>').waitFor();
  await watch.press('Continue', 'line 11');
  expect(await state()).not.toEqual(first);
  await watch.press('Step back', 'line 10');
  expect(await state()).toEqual(first);
});
