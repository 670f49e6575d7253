import { mkdtempSync, readdirSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { attempt, WOULD_BLOCK } from '../src/hosts/index.ts';
import { NodeHost } from '../src/hosts/node/index.ts';

export const EVENTUALLY = { timeout: 100_000, interval: 10 };

/** A host and a folder that last as long as the test. */
export function setUp(options) {
  const host = new NodeHost(options);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tazza hôte ')));
  onTestFinished(async () => {
    await host.dispose();
    rmSync(folder, { recursive: true });
  });
  return { host, folder };
}

/** What `attempt` gives once that is not undefined. It is tried again whenever the file may have changed. */
export function when(file, attempt) {
  return new Promise((resolve, reject) => {
    const check = () => {
      try {
        const result = attempt();
        if (result === undefined) return;
        resolve(result);
      } catch (error) {
        reject(error);
      }
      cancel();
    };
    const cancel = file.watch(check);
    check();
  });
}

export function readAll(file) {
  const chunks = [];
  const buffer = new Uint8Array(5000);
  return when(file, () => {
    for (let count; (count = file.read(buffer)) !== WOULD_BLOCK; chunks.push(buffer.slice(0, count))) {
      if (count === 0) return Buffer.concat(chunks);
    }
  });
}

/** Writes until the file would block, and returns the count. */
export function fill(file) {
  let total = 0;
  for (let count; (count = file.write(new Uint8Array(1 << 16))) !== WOULD_BLOCK;) total += count;
  return total;
}

/** What this process has open. A number says nothing, since another thread may take it as soon as it is free. */
export function openPaths() {
  return readdirSync('/proc/self/fd').flatMap((fd) => attempt(() => readlinkSync(`/proc/self/fd/${fd}`)) ?? []);
}
