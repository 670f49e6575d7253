// The standard streams as files, as pipes that are full, empty or closed, and as a terminal.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { testJdks } from '../../../tools/test-jdk.js';
import { run, Workbench } from './harness.js';

const SOURCE = `
public class Streams {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "flood" -> {
                new Thread(() -> { try { Thread.sleep(200); new java.io.File("alive").createNewFile(); } catch (Exception e) {} }).start();
                System.out.write(new byte[1_000_000]);
                Runtime.getRuntime().halt(0);
            }
            case "fifo" -> {
                new Thread(() -> { try { Thread.sleep(200); new java.io.File("alive").createNewFile(); } catch (Exception e) {} }).start();
                try (var out = new java.io.FileOutputStream("fifo")) { out.write(new byte[1_000_000]); }
            }
            case "large read" -> {
                var turns = new java.util.concurrent.atomic.AtomicInteger();
                var other = new Thread(() -> { while (turns.incrementAndGet() > 0) Thread.yield(); });
                try (var in = new java.io.FileInputStream("/dev/zero")) {
                    byte[] bytes = new byte[8_000_000];
                    in.read(bytes, 0, 1);
                    other.start();
                    in.read(bytes);
                    System.out.println(turns.get() > 0);
                    System.exit(0);
                }
            }
            case "channel" -> System.out.println(System.inheritedChannel());
            case "copy" -> System.in.transferTo(System.out);
            case "until closed" -> { while (!System.out.checkError()) System.out.println("y"); System.err.println("closed"); }
            case "leave a reader" -> {
                var reader = new Thread(() -> { try { System.in.read(); } catch (Exception e) {} });
                reader.setDaemon(true);
                reader.start();
                Thread.sleep(200);
                System.out.println("not blocked");
            }
            default -> System.out.println("got " + new String(System.console().readPassword("secret: ")) + System.console().readLine("name: "));
        }
    }
}`;

const [jdk] = testJdks();
const bench = new Workbench();
let env;
beforeAll(async () => {
  const source = join(bench.newFolder(), 'Streams.java');
  writeFileSync(source, SOURCE);
  const [classes] = await Promise.all([bench.compile(jdk, [source]), bench.build()]);
  const paths = {
    NODE: process.execPath,
    TAZZA: join(bench.folder, 'dist/tazza.js'),
    JAVA_HOME: jdk.home,
    CLASSPATH: classes,
  };
  env = { ...process.env, ...paths, TAZZA_CACHE_DIR: bench.cache };
});
afterAll(() => bench.remove());

const JAVA = '"$NODE" "$TAZZA" Streams';
const WITHOUT_PRIVILEGE = process.getuid() === 0 ? 'setpriv --bounding-set=-dac_override' : '';

test.each([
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
])('%s', async (_, script, stdout) => {
  expect(await run('sh', ['-c', script], { env, cwd: bench.newFolder() })).toEqual({ status: 0, stdout, stderr: '' });
});

test('a full socket blocks only its writer', async () => {
  const cwd = bench.newFolder();
  // Node gives a child sockets, not pipes.
  const child = spawn(env.NODE, [env.TAZZA, 'Streams', 'flood'], { env, cwd, timeout: 100_000 });
  await expect.poll(() => existsSync(join(cwd, 'alive')), { timeout: 90_000 }).toBe(true);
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
