// Measures the built site beside the command line and HotSpot: node apps/web/bench.js [ROUNDS [windows]]
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { provideChromium } from '../../tools/setup/browser.js';
import { root } from '../../tools/setup/shell.js';
import { testJdk } from '../../tools/test-jdk.js';
import { Site } from './test/site.js';
import { serve } from './test/static-host.js';

const ROUNDS = Number(process.argv[2] ?? 3);
const EDITS = 5;
const HELLO = fs.readFileSync(join(root, 'apps/web/src/examples/Main.java'), 'utf8');
const LOOP = `public class Loop {
    public static void main(String[] args) {
        long start = System.nanoTime(), sum = 0;
        int[] table = new int[1024];
        for (int i = 0; i < 400_000_000; i++) sum += (table[i & 1023] += i ^ (i >>> 3)) % 7;
        System.out.println((System.nanoTime() - start) / 1_000_000 + " " + sum);
    }
}`;

/** A key or a click swaps the colour of its corner, and changes what a user would see change. */
const WINDOW = `import java.awt.*;
import javax.swing.*;

public class Echo {
    public static void main(String[] args) {
        SwingUtilities.invokeLater(() -> {
            JPanel panel = new JPanel();
            Runnable swap = () -> panel.setBackground(Color.WHITE.equals(panel.getBackground()) ? Color.GRAY : Color.WHITE);
            JTextField field = new JTextField(20);
            field.addCaretListener(event -> swap.run());
            JButton button = new JButton("Button");
            button.addActionListener(event -> swap.run());
            panel.add(field);
            panel.add(new JLabel("Label"));
            JFrame frame = new JFrame("Echo");
            frame.add(panel);
            frame.add(button, BorderLayout.SOUTH);
            frame.setSize(640, 480);
            frame.setVisible(true);
        });
    }
}`;
const INPUTS = 15;

const scratch = fs.mkdtempSync(join(tmpdir(), 'tazza-bench-'));
const exec = (...command) => execFileSync(command[0], command.slice(1), { cwd: scratch, encoding: 'utf8' });
const tazza = (...args) => exec(process.execPath, join(root, 'apps/cli/bin/tazza.js'), ...args);
const results = {};
const note = (name, value) => (results[name] ??= []).push(Math.round(value));

function time(name, work) {
  const start = performance.now();
  work();
  note(name, performance.now() - start);
}

/** From the click on Run until the terminal has the text, by the page's own clock. */
function timeRun({ page }, text) {
  return page.evaluate(async (wanted) => {
    const log = document.querySelector('[role=log]');
    const start = performance.now();
    document.querySelector('button.primary').click();
    await new Promise((resolve) => {
      new MutationObserver(() => log.textContent.includes(wanted) && resolve()).observe(log, { childList: true });
    });
    return performance.now() - start;
  }, text);
}

/** From the browser's event until the frame in which the corner has its other colour, by the page's own clock. */
async function timeEcho({ page }, type, act) {
  const timer = await page.locator('.client canvas').evaluateHandle((canvas, type) => {
    const probe = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    const corner = () => (probe.drawImage(canvas, -4, -40), probe.getImageData(0, 0, 1, 1).data[0]);
    const before = corner();
    const wait = async () => {
      const event = await new Promise((resolve) => addEventListener(type, resolve, { capture: true, once: true }));
      do await new Promise(requestAnimationFrame);
      while (corner() === before);
      return performance.now() - event.timeStamp;
    };
    return { time: wait() };
  }, type);
  await act();
  const time = await timer.evaluate(({ time }) => time);
  // A user's pace.
  await page.waitForTimeout(150);
  return time;
}

async function benchWindow(site) {
  const { page, host } = site;
  await site.drop(compiled('Echo.class'));
  const start = performance.now();
  await site.run();
  await page.locator('.window.active').waitFor();
  note('a first window, ms', performance.now() - start);
  await page.waitForTimeout(1000);
  const { x, y } = await page.locator('.window').boundingBox();
  const actions = [
    ['key', 'keydown', () => page.keyboard.press('a')],
    ['click', 'pointerup', () => page.mouse.click(x + 320, y + 468, { delay: 80 })],
  ];
  for (const [name, type, act] of actions) {
    for (let i = 0; i < INPUTS; i++)
      note(`${i === 0 ? 'the first' : 'a later'} ${name}, ms`, await timeEcho(site, type, act));
  }
  note('a first window, uncompressed kB', host.bytes / 1000);
}

async function useForm(site) {
  await site.run();
  await site.page.locator('.window.active').waitFor();
  await site.page.keyboard.type('Ada\n');
  await site.waitForOutput('Ada');
}

async function benchForm(site) {
  await site.drop(compiled('Order.class'));
  await useForm(site);
  const scripts = site.host.asked.filter((url) => url.endsWith('.js'));
  const texts = scripts.map((url) =>
    fs.readFileSync(join(root, 'apps/web/dist', url.slice(new URL(site.host.url).pathname.length))),
  );
  const saved = texts.reduce((sum, text) => sum + text.length - gzipSync(text).length, 0);
  note('the form, uncompressed kB', site.host.bytes / 1000);
  note('the form, if the host compressed scripts, kB', (site.host.bytes - saved) / 1000);
}

async function benchFormFromSource(site) {
  await site.choose('Swing: a form');
  await useForm(site);
  note('the form from its source, uncompressed kB', site.host.bytes / 1000);
}

/** A visitor who saves data downloads nothing for use offline. */
async function withVisit(browser, work, { savesData = false } = {}) {
  const host = await serve(join(root, 'apps/web/dist'));
  const site = new Site(await browser.newPage(), host);
  if (savesData)
    await site.page.addInitScript(() => Object.defineProperty(navigator.connection, 'saveData', { value: true }));
  await site.open();
  await work(site);
  await site.page.close();
  host.close();
}

fs.writeFileSync(join(scratch, 'Main.java'), HELLO);
fs.writeFileSync(join(scratch, 'Loop.java'), LOOP);
fs.writeFileSync(join(scratch, 'Echo.java'), WINDOW);
exec(
  join(testJdk(), 'bin/javac'),
  '-d',
  'classes',
  'Main.java',
  'Loop.java',
  'Echo.java',
  join(root, 'apps/web/src/examples/windows/Order.java'),
);
const compiled = (name) => ({ [name]: fs.readFileSync(join(scratch, 'classes', name)) });
tazza('Main.java');
const browser = await chromium.launch({ executablePath: provideChromium() });
for (let round = 0; round < ROUNDS; round++) {
  for (const bench of [benchWindow, benchForm, benchFormFromSource])
    await withVisit(browser, bench, { savesData: true });
  if (process.argv[3] === 'windows') continue;
  await withVisit(browser, async (site) => {
    await site.drop(compiled('Main.class'));
    await site.runToEnd();
    note('precompiled, uncompressed kB', site.host.bytes / 1000);
    await site.drop(compiled('Loop.class'));
    note('loop in the page, ms', parseInt(await site.runToEnd()));
  });
  note('loop on the command line, ms', parseInt(tazza('-cp', 'classes', 'Loop')));
  await withVisit(browser, async (site) => {
    note('first compile and run, ms', await timeRun(site, 'Hello, world'));
    note('first compile and run, uncompressed kB', site.host.bytes / 1000);
    await site.keptForOffline();
    for (let edit = 0; edit < EDITS; edit++) {
      await site.write(HELLO.replace('world', `edit ${edit}`));
      note(edit === 0 ? 'the second, ms' : 'a later one, ms', await timeRun(site, `edit ${edit}`));
    }
    note('with all that is kept for use offline, uncompressed kB', site.host.bytes / 1000);
  });
  time('tazza Main.java, ms', () => tazza('Main.java'));
  time('java Main.java, ms', () => exec(join(testJdk(), 'bin/java'), 'Main.java'));
}
await browser.close();
fs.rmSync(scratch, { recursive: true });
for (const [name, values] of Object.entries(results)) {
  console.log(`${name}: ${values.toSorted((a, b) => a - b)[values.length >> 1]} (${values.join(' ')})`);
}
