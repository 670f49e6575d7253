// Runs the first example of the built site in Firefox: node apps/web/test/firefox.js [COMMAND]
// Playwright cannot drive the extended-support release, so a script in the page presses Run and prints the outcome.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { serve } from './static-host.js';

const PATIENCE = 200_000;

async function drive() {
  const until = async (find) => {
    while (!find()) await new Promise((resolve) => setTimeout(resolve, 100));
    return find();
  };
  (await until(() => document.querySelector('button.primary'))).click();
  await until(() => document.querySelector('.status:is(.ok, .bad)'));
  window.dump(`OUTPUT ${JSON.stringify(document.querySelector('[role=log]').textContent)}\n`);
}

const dist = fileURLToPath(new URL('../dist', import.meta.url));
const scratch = fs.mkdtempSync(join(tmpdir(), 'tazza-firefox-'));
for (const name of ['assets', 'service-worker.js']) fs.symlinkSync(join(dist, name), join(scratch, name));
const page = fs.readFileSync(join(dist, 'index.html'), 'utf8');
fs.writeFileSync(join(scratch, 'index.html'), `${page}<script>(${drive})()</script>`);
fs.mkdirSync(join(scratch, 'profile'));
fs.writeFileSync(join(scratch, 'profile/user.js'), 'user_pref("browser.dom.window.dump.enabled", true);');

const host = await serve(scratch);
const args = ['--headless', '--no-remote', '--profile', join(scratch, 'profile'), host.url];
const firefox = spawn(process.argv[2] ?? 'firefox-esr', args, {
  stdio: ['ignore', 'pipe', 'ignore'],
  timeout: PATIENCE,
});
const exited = once(firefox, 'exit');
let output;
for await (const line of createInterface(firefox.stdout)) {
  if (!line.startsWith('OUTPUT ')) continue;
  output = JSON.parse(line.slice('OUTPUT '.length));
  break;
}
firefox.kill();
await exited;
host.close();
fs.rmSync(scratch, { recursive: true, maxRetries: 5 });
assert.equal(output, 'Hello, world\n');
console.log('Firefox compiled and ran the first example.');
