// A file call that waits holds up no other thread.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { testJdks } from '../../../tools/test-jdk.js';
import { run, Workbench } from './harness.js';

const source = (name) => fileURLToPath(new URL(`files/${name}`, import.meta.url));
/** Whatever is mounted or started in these namespaces ends with their first process. */
const UNSHARE = ['--map-root-user', '--mount-proc', '--pid', '--kill-child'];

const [jdk] = testJdks();
const bench = new Workbench();
let classes;
beforeAll(async () => ([classes] = await Promise.all([bench.compile(jdk, [source('Waiting.java')]), bench.build()])));
afterAll(() => bench.remove());

test('open waits for the other end of a named pipe, and for a lease', async () => {
  const args = ['-cp', classes, 'Waiting'];
  const [expected, actual] = await Promise.all([bench.hotspot(jdk, args), bench.tazza(jdk, args)]);
  expect(expected).toMatchObject({ status: 0, stdout: expect.stringContaining('asked, opened: false') });
  expect(actual).toEqual(expected);
});

test('other threads run during every call on a FUSE mount, and the VM ends while calls are stuck', async ({ skip }) => {
  const server = join(bench.newFolder(), 'server');
  execFileSync('gcc', ['-w', '-o', server, source('server.c')]);
  const canMount = spawnSync('unshare', [...UNSHARE, server, bench.newFolder(), 'and end']).status === 0;
  if (!canMount) skip('this user may not mount a FUSE file system');
  const env = { ...process.env, LC_ALL: 'C.UTF-8', TAZZA_CACHE_DIR: bench.cache };
  const runWith = (...java) =>
    run('unshare', [...UNSHARE, ...java, '-cp', classes, 'Waiting', server], { cwd: bench.newFolder(), env });
  const [expected, actual] = await Promise.all([
    runWith(`${jdk.home}/bin/java`, '-XX:-UsePerfData'),
    runWith(process.execPath, join(bench.folder, 'dist/tazza.js'), '--jdk', jdk.home),
  ]);
  expect(expected).toMatchObject({ status: 3, stdout: expect.stringMatching(/hello false\nstuck\ndone\n$/) });
  expect(actual).toEqual(expected);
});
