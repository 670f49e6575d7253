// The command among other processes: what it inherits and hands on, its signals, and what is left when it ends.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync } from 'node:fs';
import net from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { testJdks } from '../../../tools/test-jdk.js';
import { run, Workbench } from './harness.js';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const [jdk] = testJdks();
const bench = new Workbench();
let env;
beforeAll(async () => {
  const [classes] = await Promise.all([bench.compile(jdk, [path('process/Neighbour.java')]), bench.build()]);
  cpSync(path('../../../apps/cli/bin'), join(bench.folder, 'bin'), { recursive: true });
  // A copy from which koffi cannot be found.
  const bare = join(bench.folder, 'bare');
  mkdirSync(bare);
  cpSync(join(bench.folder, 'dist'), bare, { recursive: true, filter: (name) => !name.endsWith('node_modules') });
  env = {
    ...process.env,
    NODE_PATH: '',
    PATH: `${dirname(process.execPath)}${delimiter}${process.env.PATH}`,
    TAZZA: join(bench.folder, 'bin/tazza.js'),
    BARE: join(bare, 'tazza.js'),
    JAVA_HOME: jdk.home,
    CLASSPATH: classes,
    TAZZA_CACHE_DIR: bench.cache,
  };
});
afterAll(() => bench.remove());

const JAVA = '"$TAZZA" Neighbour';
/** Keeps a child waiting until the VM has ended. */
const OUTLIVE = 'tail -f --pid $PPID -s 0.1 /dev/null';
const fill = (java) =>
  `{ ${java} fill; touch ended; } & until [ -e port ]; do sleep 0.1; done
  exec < /dev/tcp/127.0.0.1/$(cat port); wait; echo lost $(($(cat sent) - $(wc -c)))`;

test.each([
  [
    'a child gets three descriptors, the rest of a pipe and the exact environment, and its death shows',
    `echo 'echo $1' > script; chmod +x script; printf 'ab\\n' | env log.level=all ODD=$'\\xff\\xc3' ${JAVA} \\
      read run cat run 'ls /proc/$$/fd; :' run 'printf %s $ODD | od -An -tx1; kill -35 $$' script pipeline \\
      env log.level env TAZZA_STAT echo --env-file echo --env-file=absent again 40< script`,
    'a\nb\n0\n0\n1\n2\n0\n ff c3\n163\nword\n0\n100000\nall\nnull\n--env-file\n--env-file=absent\nagain\n',
  ],
  [
    'a file is shared from its position, and closing the output ends it for the reader',
    `printf 'a\\nbcde\\n' > in; { read -r; ${JAVA} skip read close await ended | { cat; touch ended; }; cat; } < in`,
    '2 2 3\nd\ne\n',
  ],
  [
    'under nohup it and its children outlive a hangup, and SIGUSR1 ends it',
    `{ nohup ${JAVA} hook run 'kill -HUP $$ $PPID; kill -USR2 $PPID' echo alive run 'kill -USR1 $PPID; ${OUTLIVE}' 2>&1; } 2> /dev/null; echo $?`,
    '0\nalive\n138\n',
  ],
  [
    'it attaches to itself, and a hangup runs the hooks',
    `"$TAZZA" -Djdk.attach.allowAttachSelf Neighbour attach hook run 'kill -HUP $PPID; ${OUTLIVE}'; echo $?`,
    'attached\nhook\n129\n',
  ],
  [
    'under -Xrs it can be attached to, and a signal ends it with no hooks',
    `{ "$TAZZA" -Xrs -Djdk.attach.allowAttachSelf Neighbour hook attach run 'rm /tmp/.java_pid$PPID; kill $PPID; ${OUTLIVE}'; } 2> /dev/null; echo $?`,
    'attached\n143\n',
  ],
  [
    "sockets are the system's, and connections wait at the limit of descriptors",
    `${JAVA} options sockets run 'prlimit --pid $PPID --nofile=100:' crowd`,
    'true 30 20000 5 16\nport shared 0\nAddress already in use\nbacklog full\nunblocked 2 true true\n0\nserved 300 at the limit true\n',
  ],
  ['a halt loses nothing that a socket took', fill(JAVA), 'lost 0\n'],
  [
    'nor without koffi, where options can be set all the same',
    fill('node "$BARE" Neighbour options'),
    'true 30 20000 5 16\nlost 0\n',
  ],
])('%s', async (_, script, stdout) => {
  expect(await run('bash', ['-c', script], { env, cwd: bench.newFolder() })).toEqual({ status: 0, stdout, stderr: '' });
});

test('a socket as standard input is the inherited channel', async () => {
  const server = net.createServer({ pauseOnConnect: true }, (socket) => {
    spawn(env.TAZZA, ['Neighbour', 'serve'], { env, stdio: [socket, socket, 'inherit'], timeout: 100_000 });
    socket.destroy();
  });
  onTestFinished(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = net.connect(server.address().port, '127.0.0.1');
  client.write('hello');
  expect((await client.toArray()).join('')).toBe('hello');
});

test('too little address space is explained', async () => {
  const { status, stderr } = await run('bash', ['-c', `ulimit -v 2000000; ${JAVA}`], { env });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^Error: .*ulimit -v.*\n$/)]);
});

test('a working directory that has been deleted is explained', async () => {
  const script = 'rmdir "$PWD"; node "$TAZZA" Neighbour';
  expect(await run('bash', ['-c', script], { env, cwd: bench.newFolder() })).toEqual({
    status: 1,
    stdout: '',
    stderr: 'Error: The current working directory no longer exists.\n',
  });
});
