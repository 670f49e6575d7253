// The built command, run as a user runs it.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { testJdk } from '../../../tools/test-jdk.js';

const folder = mkdtempSync(join(tmpdir(), 'tazza bundlé '));
const env = { ...process.env, JAVA_HOME: testJdk(), TAZZA_CACHE_DIR: join(folder, 'cache') };
const file = (path) => fileURLToPath(new URL(path, import.meta.url));

function tazza(...args) {
  return spawnSync(process.execPath, [join(folder, 'dist/tazza.js'), ...args], {
    env,
    encoding: 'utf8',
    timeout: 60_000,
  });
}

beforeAll(() => {
  execFileSync(process.execPath, [file('../build.js'), join(folder, 'dist')]);
  execFileSync(`${env.JAVA_HOME}/bin/javac`, ['-d', folder, file('../../../examples/Hello.java')]);
});
afterAll(() => rmSync(folder, { recursive: true }));

test('prints help and refusals on the right streams', () => {
  expect(tazza('--help')).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Usage/), stderr: '' });
  expect(tazza('-Xfoo', 'Hello')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^Unrecognized/),
  });
  expect(tazza('--jdk', folder, 'Hello')).toMatchObject({ status: 1, stderr: expect.stringMatching(/^Error: --jdk/) });
});

test('keeps its code cache between runs, and replaces a damaged one', () => {
  const greets = { status: 0, stdout: expect.stringMatching(/^Hello, world!\n.* on Tazza/), stderr: '' };
  const hello = () => expect(tazza('-cp', folder, 'Hello')).toMatchObject(greets);
  hello();
  const codeFolder = join(env.TAZZA_CACHE_DIR, 'code');
  const cache = join(codeFolder, readdirSync(codeFolder)[0]);
  const written = statSync(cache).ino;
  hello();
  expect(statSync(cache).ino, 'V8 rejected the cache').toBe(written);

  const damaged = readFileSync(cache).fill(0xff, 1000, 2000);
  writeFileSync(cache, damaged);
  hello();
  expect(readFileSync(cache).equals(damaged)).toBe(false);
});
