// The main path in Firefox. Playwright cannot drive the extended-support release, so a script in the page does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { zipSync } from 'fflate';
import { expect, inject, onTestFinished, test } from 'vitest';
import { provideFirefox } from '../../../tools/setup/browser.js';
import { jarPrinting } from './jars.js';
import { serve } from './static-host.js';

const TIMEOUT = 400_000;
const COLLECTOR = fs.readFileSync(new URL('../../../examples/collectors/copying.js', import.meta.url), 'utf8');
const APP = `package shop;
import java.nio.file.*;
public class App {
    public static void main(String[] args) throws Exception {
        tool.Tool.main(args);
        Files.writeString(Path.of("out.txt"), "caf\xe9");
        System.gc();
        System.in.read();
    }
}`;
const MISTAKE = '$& throw new Error(origin);';
const ZIP = zipSync({
  'shop/src/main/java/shop/App.java': Buffer.from(APP, 'latin1'),
  'shop/lib/tool.jar': jarPrinting('tool/Tool', 'from the library'),
  'shop/collector.js': Buffer.from(COLLECTOR.replace('collect() {', MISTAKE)),
});

/** Runs in the page, at each load. It prints what it sees. */
async function drive(zip) {
  navigator.connection = { saveData: true };
  const say = (text) => window.dump(`SEEN ${JSON.stringify(text)}\n`);
  addEventListener('error', ({ message }) => say(message));
  const find = async (selector, text = '') => {
    for (; ; await new Promise((resolve) => setTimeout(resolve, 100))) {
      const found = [...document.querySelectorAll(selector)].find((it) => it.textContent.match(text));
      if (found) return found;
    }
  };
  const run = async () => {
    (await find('button', 'Run')).click();
    await find('.status', /^(Waiting|Exited|Failed|Not|\d)/);
    say((await find('[role=log]')).textContent);
  };
  const change = (element, values) =>
    Object.assign(element, values).dispatchEvent(new Event('change', { bubbles: true }));

  if (!sessionStorage.hasRun) {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(zip)], 'shop.zip'));
    change(await find('input[type=file]'), { files: transfer.files });
    await find('.message', 'as the project');
    await run();
    (await find('button', 'Stop')).click();
    await find('.message', 'wrote out.txt');
    await find('.save-state', 'Saved');
    sessionStorage.hasRun = true;
    return location.reload();
  }
  (await find('[role=tab]', 'out.txt')).click();
  say((await find('.cm-content[aria-label$="out.txt"]')).textContent);
  (await find('button', 'Settings')).click();
  change(await find('#collector'), { value: 'collector.js' });
  await run();
  return say('done');
}

test(
  'a zip goes in and runs, what it wrote outlasts Stop and a reload, and its collector is sandboxed',
  { timeout: 2 * TIMEOUT },
  async () => {
    const command = provideFirefox();
    const [site, scratch] = [inject('siteFolder'), fs.mkdtempSync(join(tmpdir(), 'tazza-firefox-'))];
    for (const name of ['assets', 'service-worker.js']) fs.symlinkSync(join(site, name), join(scratch, name));
    const page = fs.readFileSync(join(site, 'index.html'), 'utf8');
    fs.writeFileSync(join(scratch, 'index.html'), `${page}<script>(${drive})([${ZIP}])</script>`);
    const profile = join(scratch, 'profile');
    fs.mkdirSync(profile);

    fs.writeFileSync(join(profile, 'user.js'), 'user_pref("browser.dom.window.dump.enabled", true);');

    const host = await serve(scratch);
    const firefox = spawn(command, ['--headless', '--no-remote', '--profile', profile, host.url], {
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: TIMEOUT,
    });
    const exited = once(firefox, 'exit');
    onTestFinished(async () => {
      firefox.kill();
      await exited;
      host.close();
      fs.rmSync(scratch, { recursive: true, maxRetries: 5 });
    });
    const seen = [];
    for await (const line of createInterface(firefox.stdout)) {
      if (line.startsWith('SEEN ')) seen.push(JSON.parse(line.slice('SEEN '.length)));
      if (seen.at(-1) === 'done') break;
    }
    const line = COLLECTOR.split('\n').findIndex((text) => text.includes('collect() {')) + 1;
    const blamed = `collector.js:${line}: error: collector copying (collector.js) failed to collect: null\n`;
    expect(seen).toEqual(['from the library\n', 'café', `from the library\n${blamed}`, 'done']);
  },
);
