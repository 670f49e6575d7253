// The tools that watch a VM from outside: signals, jcmd, a JMX client and the profiler.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { testJdks } from '../../../tools/test-jdk.js';
import { run, Workbench } from './harness.js';

const SOURCES = fileURLToPath(new URL('monitoring', import.meta.url));
const PATIENCE = { timeout: 100_000 };
/** The JDK's tools run briefly, and start sooner like this. */
const QUICK = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

const [jdk] = testJdks();
const bench = new Workbench();
let classes;
beforeAll(async () => {
  const sources = readdirSync(SOURCES).map((name) => join(SOURCES, name));
  [classes] = await Promise.all([bench.compile(jdk, sources), bench.build()]);
});
afterAll(() => bench.remove());

/** Starts a program, and resolves once it has printed `ready`. */
async function start(args, { cwd = bench.newFolder(), isHotSpot = false } = {}) {
  const tazza = [process.execPath, join(bench.folder, 'dist/tazza.js'), '--jdk', jdk.home];
  const [file, ...first] = isHotSpot ? [`${jdk.home}/bin/java`, ...QUICK] : tazza;
  const env = { ...process.env, LC_ALL: 'C.UTF-8', TAZZA_CACHE_DIR: bench.cache };
  const child = spawn(file, [...first, '-cp', classes, ...args], { cwd, env });
  const closed = once(child, 'close');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  const printed = async (pattern) => (await expect.poll(() => output, PATIENCE).toMatch(pattern), output);
  const end = (signal) => (child.kill(signal), closed);
  onTestFinished(() => end('SIGTERM'));
  await printed(/^ready$/m);
  return { child, cwd, printed, end };
}

/** The test's threads and the deadlock, with addresses numbered in order of appearance. */
function essenceOf(dump) {
  const threads = dump.match(/^"my [^"]*" #.*?synchronizers:.*?\n\n/gms).join('');
  const deadlock = /^Found one.*^Found 1 deadlock\.$/ms.exec(dump)[0];
  const addresses = [];
  return (threads + deadlock)
    .replace(/#\d+ (\[\d+\] )?(.*) cpu=[\d.]+ms elapsed=[\d.]+s tid=0x\w{16} nid=\w+ (.*) {2}\[0x\w{16}\]/g, '$2 $3')
    .replace(/\$\$Lambda[^.]*/g, '$Lambda')
    .replace(/monitor 0x\w{16}/g, 'monitor')
    .replace(/0x\w{16}/g, (address) => addresses.indexOf(address) + 1 || addresses.push(address));
}

test("SIGQUIT prints HotSpot's thread dump, from a hot loop, and the program goes on", async () => {
  const dumps = [];
  for (const isHotSpot of [true, false]) {
    const { child, printed, end } = await start(['-XX:+PrintConcurrentLocks', 'Stuck'], { isHotSpot });
    child.kill('SIGQUIT');
    dumps.push(await printed(/^Heap\n/m));
    expect(await end('SIGTERM')).toEqual([143, null]);
  }
  expect(essenceOf(dumps[1])).toBe(essenceOf(dumps[0]));
  expect(dumps[1]).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\nFull thread dump Tazza \(.* mixed mode\):\n\n"main" #/m);
  expect(dumps[1]).toMatch(
    / runnable .*\n.*State: RUNNABLE\n(\tat Stuck.spin.*\n)?\tat Stuck.main\(Stuck.java:\d+\)\n/,
  );
});

test("the JDK's jstack, jcmd and jmap attach", async () => {
  const { child, cwd, printed, end } = await start(['Busy', 'wait', '0']);
  const tool = (name, ...args) => run(`${jdk.home}/bin/${name}`, [...QUICK.map((flag) => `-J${flag}`), ...args]);
  const [pid, socket, dump] = [String(child.pid), `/tmp/.java_pid${child.pid}`, join(cwd, 'a heap.hprof')];
  expect((await tool('jstack', '-l', pid)).stdout).toMatch(/\tat Busy.main.*\n\n {3}Locked ownable synchronizers:/);
  expect(statSync(socket).mode & 0o777).toBe(0o600);
  expect((await tool('jcmd', pid, 'VM.version')).stdout).toMatch(/^Tazza version /m);
  expect(await tool('jcmd', pid, 'VM.none')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Unknown diagnostic command'),
  });
  expect((await tool('jmap', `-dump:live,file=${dump}`, pid)).stdout).toContain(
    `created [${statSync(dump).size} bytes`,
  );
  await end('SIGTERM');
  expect([existsSync(socket), await printed(/ready/)]).toEqual([false, 'ready\n']);
});

describe('the JMX agent', () => {
  async function settings(passwordMode) {
    const folder = bench.newFolder();
    writeFileSync(join(folder, 'passwords'), 'admin sesame\nreader open\n', { mode: passwordMode });
    writeFileSync(join(folder, 'access'), 'admin readwrite\nreader readonly\n');
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address();
    await once(probe.close(), 'close');
    const own = [`port=${port}`, 'host=127.0.0.1', 'password.file=passwords', 'access.file=access'];
    const flags = [
      ...own.map((text) => `-Dcom.sun.management.jmxremote.${text}`),
      '-Djava.rmi.server.hostname=127.0.0.1',
    ];
    return { folder, port: String(port), flags };
  }

  test('serves a client on HotSpot, over TLS and for the right password alone', async () => {
    const { folder, port, flags } = await settings(0o600);
    const keys = '-genkeypair -keyalg EC -dname CN=localhost -ext san=ip:127.0.0.1 -keystore keys -storepass secret';
    await run(`${jdk.home}/bin/keytool`, keys.split(' '), { cwd: folder });
    const store = (kind) => [`-Djavax.net.ssl.${kind}=keys`, `-Djavax.net.ssl.${kind}Password=secret`];
    await start([...flags, ...store('keyStore'), 'Busy', 'wait', '0'], { cwd: folder });
    const client = await bench.hotspot(jdk, [...QUICK, ...store('trustStore'), '-cp', classes, 'Client', port], {
      cwd: folder,
    });
    expect(client.stdout + client.stderr).toBe(`wrong password: refused
no password: refused
collection by a reader: refused
Tazza
[CodeCache, Eden Space, Metaspace, Survivor Space, Tenured Gen]
[TIMED_WAITING in Busy]
classes: true
collected: true
`);
  });

  test('refuses to start with a password file that others can read', async () => {
    const { folder, flags } = await settings(0o644);
    const args = [[...flags, '-cp', classes, 'Busy', 'return', '0'], { cwd: folder }];
    const refusal = await bench.tazza(jdk, ...args);
    expect(refusal).toMatchObject({ status: 1, stderr: expect.stringContaining('read access must be restricted') });
    expect(refusal).toEqual(await bench.hotspot(jdk, ...args));
  });
});

describe('--cpu-prof', () => {
  /** The stack of each sample, as one line from the root. */
  function stacksIn(path) {
    const { nodes, samples, timeDeltas } = JSON.parse(readFileSync(path, 'utf8'));
    expect(timeDeltas).toHaveLength(samples.length);
    const stacks = new Map([[nodes[0].id, '']]);
    for (const { id, children } of nodes)
      for (const child of children) stacks.set(child, `${stacks.get(id)};${nodes[child - 1].callFrame.functionName}`);
    return samples.map((id) => stacks.get(id));
  }

  test('finds an inlined loop and a native method', async () => {
    const cwd = bench.newFolder();
    await bench.tazza(jdk, ['--cpu-prof', '-cp', classes, 'Busy', 'return', '1500'], { cwd });
    const [name, ...others] = readdirSync(cwd);
    expect([name, others]).toEqual([expect.stringMatching(/^CPU\.\d{8}\.\d{6}\.\d+\.cpuprofile$/), []]);
    const stacks = stacksIn(join(cwd, name));
    const commonest = (caller) => {
      const under = stacks.filter((stack) => stack.includes(caller));
      return under.sort()[under.length >>> 1];
    };
    expect(commonest('Busy.compute')).toBe(';(thread main);Busy.main;Busy.compute;Busy.mix');
    expect(commonest('Busy.checksum')).toMatch(/CRC32\.updateBytes0$/);
  });

  test.each([
    ['halt', 4],
    ['throw', 1],
  ])('is written after %s', async (ending, status) => {
    const cwd = bench.newFolder();
    const flags = ['--cpu-prof', '--cpu-prof-dir', 'né w', '--cpu-prof-name=p', '--cpu-prof-interval=100'];
    expect(await bench.tazza(jdk, [...flags, '-cp', classes, 'Busy', ending, '200'], { cwd })).toMatchObject({
      status,
    });
    expect(stacksIn(join(cwd, 'né w/p')).join()).toContain('Busy.main');
  });

  test('is kept up to date for a program that is killed', async () => {
    const { cwd, end } = await start(['--cpu-prof', '--cpu-prof-name=p', 'Busy', 'wait', '200']);
    await expect.poll(() => stacksIn(join(cwd, 'p')).join(), PATIENCE).toContain('Busy.main');
    await end('SIGKILL');
    expect(stacksIn(join(cwd, 'p')).join()).toContain('Busy.main');
  });

  test('is refused at once if it cannot be written', async () => {
    expect(
      await bench.tazza(jdk, ['--cpu-prof', '--cpu-prof-dir=/dev/null/x', '-cp', classes, 'Busy', 'exit', '0']),
    ).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^Error: cannot write the profile \/dev\/null\/x\/CPU.* \(ENOTDIR\)\n$/),
    });
  });
});
