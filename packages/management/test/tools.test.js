// The tools that watch a VM from outside: a signal, jcmd and a JMX client.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { compile, hotspot, newFolder, run, share, tazza, tazzaCommand, testJdk } from '@tazza/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';

const EVENTUALLY = { timeout: 100_000, interval: 20 };
/** The JDK's tools run briefly, and start sooner like this. */
const QUICK = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

const classes = await compile(['Idle', 'Client'].map((name) => new URL(`tools/${name}.java`, import.meta.url)));
const tool = (name, args, options) =>
  run(join(testJdk().home, 'bin', name), [...QUICK.map((flag) => `-J${flag}`), ...args], options);

/** Starts `Idle`, and resolves once it is ready or has ended. */
async function start(flags, cwd = newFolder()) {
  const [node, ...words] = await tazzaCommand();
  const env = { ...process.env, LC_ALL: 'C.UTF-8' };
  const child = spawn(node, [...words, ...flags, '-cp', classes, 'Idle'], { cwd, env });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  const closed = once(child, 'close').finally(() => (output += 'ended\n'));
  const printed = async (pattern) => (await expect.poll(() => output, EVENTUALLY).toMatch(pattern), output);
  const end = () => (child.kill(), closed);
  onTestFinished(end);
  return { child, cwd, printed, end, greeting: await printed(/^(ready|ended)$/m) };
}

/** Speaks the attach protocol. */
async function ask(path, ...fields) {
  const socket = connect(path);
  socket.write([...fields, '', '', ''].slice(0, 5).join('\0') + '\0');
  return Buffer.concat(await socket.toArray()).toString();
}

test("the JDK's jstack, jcmd and jmap attach, and any other SIGQUIT prints a dump", async () => {
  const { child, cwd, printed, end, greeting } = await start(['-XX:+PrintClassHistogram']);
  expect(greeting).toBe('ready\n');
  const [pid, socket, dump] = [String(child.pid), `/tmp/.java_pid${child.pid}`, join(cwd, 'a heap.hprof')];
  child.kill('SIGQUIT');
  expect(await printed(/^Total /m)).toMatch(/\nFull thread dump Tazza .*\tat Idle.main.*\nHeap\n Metaspace .*#bytes/s);

  const stacks = await tool('jstack', ['-J-Dsun.tools.attach.attachTimeout=100000', '-l', pid]);
  expect(stacks.stdout).toMatch(/\tat Idle.main.*\n\n {3}Locked ownable synchronizers:/);
  expect(statSync(socket).mode & 0o777).toBe(0o600);
  expect(await tool('jcmd', [pid, 'VM.none'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Unknown diagnostic command'),
  });
  expect((await tool('jmap', [`-dump:live,file=${dump}`, pid])).stdout).toContain(
    `created [${statSync(dump).size} bytes`,
  );

  for (const [request, reply] of [
    [['1', 'jcmd', 'VM.version'], /^0\nTazza version /],
    [['1', 'inspectheap', '-all'], /^0\n.* java\.lang\.String /s],
    [['1', 'properties'], /^0\n.*^sun.java.command=Idle$/ms],
    [['1', 'agentProperties'], /^0\n.*^sun.jvm.args=.*PrintClassHistogram$/ms],
    [['1', 'setflag', 'PrintClassHistogram', '0'], /^0\n$/],
    [['1', 'printflag', 'PrintClassHistogram'], /^0\n-XX:-PrintClassHistogram\n$/],
    [['1', 'setflag', 'MaxHeapSize', '1'], /^-1\nonly 'writeable' flags can be set\n$/],
    [['1', 'printflag', 'None'], /^0\nno such flag 'None'\n$/],
    [['1', 'load', 'instrument', 'false', 'none.jar'], /^0\nreturn code: 100\n$/],
    [['1', 'jcmd', 'JVMTI.agent_load none.jar a=b'], /^0\nreturn code: 100\n$/],
    [['1', 'load', '/lib/none.so', 'true'], /^0\n\/lib\/none.so was not loaded/],
    [['1', 'none'], /^-1\nOperation none not recognized!$/],
    [['9', 'jcmd', 'help'], /^101\n$/],
  ])
    expect(await ask(socket, ...request)).toMatch(reply);
  expect([await end(), existsSync(socket)]).toEqual([[143, null], false]);
});

test('a program attaches to its own VM, though an earlier process with its id left a socket', async () => {
  writeFileSync(`/tmp/.java_pid${process.pid}`, '');
  const source = `public class Self {
    public static void main(String[] args) throws Exception {
      var socket = new java.io.File("/tmp/.java_pid" + ProcessHandle.current().pid());
      while (!socket.exists()) Thread.sleep(1);
      System.setProperty("mark", "attached");
      var self = com.sun.tools.attach.VirtualMachine.attach("" + ProcessHandle.current().pid());
      System.out.println(self.getSystemProperties().get("mark"));
      try {
        self.loadAgent("none.jar");
      } catch (com.sun.tools.attach.AgentLoadException e) {
        System.out.println(e.getMessage().contains("Dynamic agent loading is not enabled"));
      }
      self.detach();
    }
  }`;
  const flags = ['-XX:+StartAttachListener', '-Djdk.attach.allowAttachSelf', '-XX:-EnableDynamicAgentLoading'];
  const outcome = await tazza([...flags, '-cp', await compile({ 'Self.java': source }), 'Self']);
  expect(outcome).toEqual({ status: 0, stdout: 'attached\ntrue\n', stderr: '' });
});

describe('the JMX agent', () => {
  function folderWithPasswords(mode) {
    const folder = newFolder();
    writeFileSync(join(folder, 'passwords'), 'admin sesame\nreader open\n');
    chmodSync(join(folder, 'passwords'), mode);
    writeFileSync(join(folder, 'access'), 'admin readwrite\nreader readonly\n');
    return folder;
  }

  const flagsFor = (...settings) => [
    ...[...settings, 'host=127.0.0.1', 'password.file=passwords', 'access.file=access'].map(
      (text) => `-Dcom.sun.management.jmxremote.${text}`,
    ),
    '-Djava.rmi.server.hostname=127.0.0.1',
  ];

  /** Another process may take a port between our finding it free and the agent's binding it. */
  async function startAgent(cwd, usesTls, flags) {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address();
    await once(probe.close(), 'close');
    const { greeting } = await start([...flagsFor(`port=${port}`, `ssl=${usesTls}`), ...flags], cwd);
    if (greeting.includes('already in use')) return startAgent(cwd, usesTls, flags);
    expect(greeting).toBe('ready\n');
    return String(port);
  }

  test.each(share('JMX', ['TLS', 'TCP']))('serves HotSpot over %s, for the right password alone', async (transport) => {
    const cwd = folderWithPasswords(0o600);
    const usesTls = transport === 'TLS';
    const keys = '-genkeypair -keyalg EC -dname CN=localhost -ext san=ip:127.0.0.1 -keystore keys -storepass secret';
    if (usesTls) await tool('keytool', keys.split(' '), { cwd });
    const store = (kind) => [`-Djavax.net.ssl.${kind}=keys`, `-Djavax.net.ssl.${kind}Password=secret`];
    const port = await startAgent(cwd, usesTls, store('keyStore'));
    const client = await hotspot([...QUICK, ...store('trustStore'), '-cp', classes, 'Client', port], { cwd });
    expect(client.stdout + client.stderr).toBe(`wrong password: refused
no password: refused
collection by a reader: refused
Tazza
[CodeCache, Eden Space, Metaspace, Survivor Space, Tenured Gen]
[TIMED_WAITING in Idle]
classes: true
collected: true
`);
  });

  test('refuses to start with a password file that others can read', async () => {
    const args = [[...flagsFor('port=0'), '-cp', classes, 'Idle'], { cwd: folderWithPasswords(0o644) }];
    const refusal = await tazza(...args);
    expect(refusal).toMatchObject({ status: 1, stderr: expect.stringContaining('read access must be restricted') });
    expect(refusal).toEqual(await hotspot(...args));
  });
});
