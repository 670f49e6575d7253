// The standard streams as files, as pipes that are full, empty or closed, and as a terminal.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder, run, share } from '@tazza/testkit';
import { expect, test } from 'vitest';
import { shellVariables } from './in-shell.js';
import { EVENTUALLY } from './support.js';

const env = await shellVariables();
const JAVA = '"$JAVA" Streams';
const WITHOUT_PRIVILEGE = process.getuid() === 0 ? 'setpriv --bounding-set=-dac_override' : '';

const SCRIPTS = [
  [
    'a full pipe blocks only its writer, and loses nothing',
    `${JAVA} flood | { until [ -e alive ]; do sleep 0.1; done; wc -c; }`,
    '1000000\n',
  ],
  [
    'so does one that may not be opened again',
    `{ chmod 0 /dev/stdout; ${WITHOUT_PRIVILEGE} ${JAVA} flood; } | { until [ -e alive ]; do sleep 0.1; done; wc -c; }`,
    '1000000\n',
  ],
  [
    'a named pipe with no reader blocks only the thread that opens it',
    `mkfifo fifo; ${JAVA} fifo & until [ -e alive ]; do sleep 0.1; done; wc -c < fifo; wait`,
    '1000000\n',
  ],
  [
    'a full terminal blocks only its writer',
    `script -qec '${JAVA} flood' /dev/null | { until [ -e alive ]; do sleep 0.1; done; wc -c; }`,
    '1000000\n',
  ],
  ['other threads run during a large read', `${JAVA} 'large read'`, 'true\n'],
  ['a file is no inherited channel', `${JAVA} channel < /dev/null`, 'null\n'],
  ['pipes', `seq 200000 | ${JAVA} copy | tail -n 1`, '200000\n'],
  [
    'files go on from where other processes left them',
    `printf 'a\\nb\\n' > in; { read -r x; echo 1; ${JAVA} copy; echo 2; } < in > out; cat out`,
    '1\nb\n2\n',
  ],
  ['a reader that has gone', `{ ${JAVA} 'until closed' | head -n 1; } 2> errors; cat errors`, 'y\nclosed\n'],
  [
    'input that never comes holds up neither other threads nor the exit',
    `mkfifo in; ${JAVA} 'leave a reader' 0<> in`,
    'not blocked\n',
  ],
];

test.each(share('standard streams', SCRIPTS, 2))('%s', async (_, script, stdout) => {
  expect(await run('sh', ['-c', script], { env })).toEqual({ status: 0, stdout, stderr: '' });
});

test('a full socket blocks only its writer', async () => {
  const cwd = newFolder();
  // Node gives a child sockets, not pipes.
  const child = spawn(env.JAVA, ['Streams', 'flood'], { env, cwd, timeout: 100_000 });
  await expect.poll(() => existsSync(join(cwd, 'alive')), EVENTUALLY).toBe(true);
  expect(Buffer.concat(await child.stdout.toArray())).toHaveLength(1_000_000);
});

test('a terminal hides a password and shows a line', async () => {
  const terminal = spawn('script', ['-qec', `${JAVA} console`, '/dev/null'], { env, timeout: 100_000 });
  let screen = '';
  terminal.stdout.on('data', (text) => {
    screen += text;
    if (screen.endsWith('secret: ')) terminal.stdin.write('hidden\n');
    if (screen.endsWith('name: ')) terminal.stdin.write('shown\n');
  });
  await once(terminal, 'close');
  expect(screen).toBe('secret: \r\nname: shown\r\ngot hiddenshown\r\n');
});
