// Measures the built site beside the command line and HotSpot: node apps/web/bench.js [ROUNDS]
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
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

async function withVisit(browser, work) {
  const host = await serve(join(root, 'apps/web/dist'));
  const site = new Site(await browser.newPage(), host);
  await site.open();
  await work(site);
  await site.page.close();
  host.close();
}

fs.writeFileSync(join(scratch, 'Main.java'), HELLO);
fs.writeFileSync(join(scratch, 'Loop.java'), LOOP);
exec(join(testJdk(), 'bin/javac'), '-d', 'classes', 'Main.java', 'Loop.java');
const compiled = (name) => ({ [name]: fs.readFileSync(join(scratch, 'classes', name)) });
tazza('Main.java');
const browser = await chromium.launch({ executablePath: provideChromium() });
for (let round = 0; round < ROUNDS; round++) {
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
