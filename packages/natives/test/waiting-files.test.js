// A file call that waits holds up no other thread.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { hotspot, newFolder, run, tazza, tazzaCommand, testJdk } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { provideCompiler } from '../../../tools/setup/programs.js';
import { compileProcesses } from './in-shell.js';

/** Whatever is mounted or started in these namespaces ends with their first process. */
const UNSHARE = ['--map-root-user', '--mount-proc', '--pid', '--kill-child'];

const classes = await compileProcesses();

test('open waits for the other end of a named pipe, and for a lease', async () => {
  const args = ['-cp', classes, 'Waiting'];
  const [expected, actual] = await Promise.all([hotspot(args), tazza(args)]);
  expect(expected).toMatchObject({ status: 0, stdout: expect.stringContaining('asked, opened: false') });
  expect(actual).toEqual(expected);
});

test('other threads run during every call on a FUSE mount, and the VM ends while calls are stuck', async ({ skip }) => {
  const server = join(newFolder(), 'server');
  execFileSync(provideCompiler(), ['-w', '-o', server, fileURLToPath(new URL('process/server.c', import.meta.url))]);
  const canMount = spawnSync('unshare', [...UNSHARE, server, newFolder(), 'and end']).status === 0;
  if (!canMount) skip('this user may not mount a FUSE file system');
  const runWith = (...java) => run('unshare', [...UNSHARE, ...java, '-cp', classes, 'Waiting', server]);
  const [expected, actual] = await Promise.all([
    runWith(join(testJdk().home, 'bin/java'), '-XX:-UsePerfData'),
    runWith(...(await tazzaCommand())),
  ]);
  expect(expected).toMatchObject({ status: 3, stdout: expect.stringMatching(/hello false\nstuck\ndone\n$/) });
  expect(actual).toEqual(expected);
});
