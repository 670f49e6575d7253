// Prints which file calls leave the VM's thread, by a clock of its own. The account of that is the whole process's.
import fs from 'node:fs';
import { join } from 'node:path';
import { backgrounds } from '../src/hosts/background.ts';
import { dedicateThreads, NodeHost } from '../src/hosts/node/index.ts';

let now = 1000;
process.uptime = () => now / 1000;
// No call on another thread counts as having waited, however loaded the machine is.
globalThis.setTimeout = () => undefined;

const folder = process.argv[2];
const path = join(folder, 'a');
const background = backgrounds.get(new NodeHost().files);
const call = (name, ...args) => background.onPath(name, args);
const leaves = async (outcome) => (await outcome, outcome instanceof Promise);

const file = call('open', path, { read: true, write: true, create: true });
const small = [await leaves(background.onFile(file, 'close', [])), await leaves(call('list', folder))];
small.push(file.isSlow('read', 8192));

file.truncate(2 ** 30);
const large = [await leaves(background.onFile(call('open', path, { read: true }), 'close', []))];
large.push(await leaves(call('unlink', path)), file.isSlow('read', 2 ** 23));
fs.writeFileSync(path, '');
for (let i = 1; i < 2100; i++) fs.linkSync(path, path + i);
const listing = call('list', folder);
large.push(await leaves(listing));

const { readSync } = fs;
fs.readSync = (...args) => ((now += 50), (fs.readSync = readSync)(...args));
file.read(new Uint8Array(1));
const afterStall = [file.isSlow('read', 1), ((now += 1000), file.isSlow('read', 1))];

/** Each call that leaves loses a tenth of a millisecond. */
async function count(calls, pause) {
  let left = 0;
  for (let i = 0; i < calls; i++) {
    now += pause;
    const status = call('status', folder, true);
    if (status instanceof Promise) [left, now] = [left + 1, now + 0.1];
    await status;
  }
  return left;
}

dedicateThreads();
const occasional = await count(20, 100);
// That uses up what has been saved.
await count(300, 0);
const dense = await count(1000, 0.1);
console.log(JSON.stringify({ small, large, names: new Set(await listing).size, afterStall, occasional, dense }));
