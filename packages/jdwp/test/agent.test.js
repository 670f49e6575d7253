import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { compile, tazzaProcess, testJdk } from '@tazza/testkit';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Debuggee } from './debuggee.js';
import { int, RawClient, string } from './raw-client.js';

const jdk = testJdk();
const SMALL = new URL('programs/Small.java', import.meta.url);
const LISTENING = 'server=y,suspend=n,address=127.0.0.1:0';
const program = ['-cp', await compile([SMALL]), 'Small'];

const start = (options, flags = []) => Debuggee.start('tazza', jdk, [...flags, ...program], options);

function lineOf(comment) {
  const lines = readFileSync(SMALL, 'utf8').split(/\r?\n/);
  return lines.findIndex((line) => line.endsWith(`// ${comment}`)) + 1;
}

async function listen() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

/** The ids of Small, and of a field (2.4) or a method (2.5) of it. */
async function member(client, command, name) {
  const type = (await client.ask(1, 2, string('LSmall;'))).subarray(5, 13);
  const members = await client.ask(2, command, type);
  const at = members.indexOf(string(name));
  return Buffer.concat([type, members.subarray(at - 8, at)]);
}

/** Stops every thread at the start of `mix`, and resolves to the id of the one that is there. */
async function stopInMix(client) {
  await client.ask(15, 1, [2, 2], int(1), [7, 1], await member(client, 5, 'mix'), Buffer.alloc(8));
  return (await client.nextEvent()).subarray(10, 18);
}

async function stopSpinning(client) {
  const ids = await member(client, 4, 'spins');
  await client.ask(3, 2, ids.subarray(0, 8), int(1), ids.subarray(8), [0]);
}

test('jdb stops in a hot method, prints locals and the stack, steps and resumes', async () => {
  const debuggee = await start('server=y,suspend=n,address=0', ['-XX:+PrintCompilation']);
  const port = await debuggee.port();
  await debuggee.prints(/% Small::spin @ \d+ .* bytes of Wasm/);
  const jdb = spawn(`${jdk.home}/bin/jdb`, [
    '-J-XX:TieredStopAtLevel=1',
    '-J-XX:+UseSerialGC',
    '-J-Duser.language=en',
    '-attach',
    `127.0.0.1:${port}`,
  ]);
  onTestFinished(() => void jdb.kill('SIGKILL'));
  let output = '';
  jdb.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  const type = async (command, answer) => {
    output = '';
    jdb.stdin.write(`${command}\n`);
    await expect.poll(() => output, { timeout: 100_000, interval: 10 }).toMatch(answer);
    return answer.exec(output);
  };
  const line = lineOf('mix');
  await type(`stop at Small:${line}`, new RegExp(`"thread=main", Small.mix\\(\\), line=${line} [^]*main\\[1\\]`));
  const [, n, unread] = await type('locals', /\nn = (\d+)\nLocal variables:\nunread = (\d+)\n/);
  expect(Number(unread)).toBe(3 * n);
  await type(
    'where',
    new RegExp(`\\[1\\] Small.mix \\(Small.java:${line}\\)\n.*\\[2\\] Small.spin .*\n.*\\[3\\] Small.main`),
  );
  await type(`clear Small:${line}`, /Removed/);
  // One thread of jdb may print its prompt in the middle of another's line.
  await type('step', /Step completed: [^]*"thread=main", Small.spin\(\)[^]*main\[1\]/);
  await type('print dead', /dead = 1234567890123\n/);
  await type('print Small.scale(10, 2.5)', /\) = 31\n/);
  await type('set Small.spins = false', /false = false/);
  await type('cont', /The application exited/);
  expect(await debuggee.result()).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Small::spin @ .* made not entrant: debugger\n[^]*stopped\n/),
    stderr: '',
  });
});

test('the program outlives debuggers that vanish or send what is not JDWP', async () => {
  const debuggee = await start(LISTENING);
  const port = await debuggee.port();
  await debuggee.prints(/spinning/);
  const attachAfter = async (greetings) => {
    await debuggee.prints(new RegExp(`(Listening for[^]*){${greetings}}`));
    return RawClient.attach(port);
  };
  const silent = connect(port, '127.0.0.1').on('error', () => {});
  const browser = new RawClient(connect(port, '127.0.0.1'));
  browser.socket.write('GET / HTTP/1.1\r\n\r\n');
  await debuggee.prints(/^Debugger failed to attach: handshake failed/, 'stderr');

  const vanishing = await attachAfter(1);
  await stopInMix(vanishing);
  await expect(RawClient.attach(port)).rejects.toThrow('refused');
  vanishing.socket.resetAndDestroy();

  for (const [index, length] of [10, -1].entries()) {
    const garbled = await attachAfter(2 + index);
    await stopInMix(garbled);
    garbled.socket.write(int(length));
    await garbled.closed;
  }

  const last = await attachAfter(4);
  const main = await stopInMix(last);
  expect((await last.ask(11, 12, main)).readInt32BE()).toBe(1);
  await stopSpinning(last);
  silent.destroy();
  last.socket.end(int(100));
  expect(await debuggee.result()).toMatchObject({ status: 0, stdout: 'spinning\nstopped\n' });
  expect(debuggee.stderr).toContain('a packet cannot have 10 bytes');
});

test('commands with any data get an answer, and do the VM no harm', async () => {
  const debuggee = await start(LISTENING, ['-XX:+VerifyAfterGC']);
  const port = await debuggee.port();
  await debuggee.prints(/spinning/);
  const client = await RawClient.attach(port);
  const main = await stopInMix(client);
  const frame = (await client.ask(11, 6, main, int(1), int(1))).subarray(4, 12);
  const text = await client.ask(1, 11, string('text'));
  const arrayType = (await client.ask(1, 2, string('[Ljava/lang/String;'))).subarray(5, 13);
  const array = (await client.ask(4, 1, arrayType, int(3))).subarray(1);
  const members = [
    await member(client, 4, 'outcome'),
    await member(client, 4, 'shared'),
    await member(client, 5, 'mix'),
  ];
  const ids = [main, text, arrayType, array, await client.ask(11, 5, main), members[0].subarray(0, 8), Buffer.alloc(8)];
  const part = fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...ids, Buffer.concat([main, frame])) },
    { weight: 2, arbitrary: fc.constantFrom(...members.flatMap((both) => [both, both.subarray(8)])) },
    { weight: 3, arbitrary: fc.constantFrom(0, 1, 1, 2, -1, 2 ** 31 - 1).map(int) },
    fc.constantFrom(...'LIJVs[\x01\x02\x07').map((tag) => Buffer.from(tag)),
    fc.uint8Array({ maxLength: 9 }),
  );
  // These rightly end the session or the program, or let it run away from the ids above.
  const SKIPPED = ['1.6', '1.9', '1.10', '11.3', '11.10', '11.14', '16.4'];
  const COUNTS = {
    1: 22,
    2: 19,
    3: 4,
    4: 1,
    5: 1,
    6: 5,
    7: 1,
    9: 10,
    10: 1,
    11: 15,
    12: 3,
    13: 3,
    14: 1,
    15: 3,
    16: 4,
    17: 1,
    18: 2,
  };
  const commands = Object.entries(COUNTS)
    .flatMap(([set, count]) => Array.from({ length: count }, (_, index) => [Number(set), index + 1]))
    .filter((command) => !SKIPPED.includes(command.join('.')));
  const packets = fc.sample(fc.tuple(fc.constantFrom(...commands), fc.array(part, { maxLength: 6 })), {
    seed: Number(process.env.TAZZA_TEST_SEED ?? 8),
    numRuns: Number(process.env.TAZZA_TEST_RUNS ?? 2000),
  });
  const codes = new Set();
  for (const [command, parts] of packets) codes.add((await client.send(...command, ...parts)).error);
  expect(codes.size).toBeGreaterThan(15);
  await stopSpinning(client);
  await client.ask(1, 6);
  expect(await debuggee.result()).toEqual({ status: 0, stdout: 'spinning\nstopped\n', stderr: '' });
});

test('with server=n it connects to a debugger, which may end it', async () => {
  const server = await listen();
  const debuggee = await start(`address=127.0.0.1:${server.address().port}`);
  const client = await new RawClient((await once(server, 'connection'))[0]).shakeHands();
  server.close();
  expect([...(await client.nextEvent()).subarray(0, 6)]).toEqual([2, 0, 0, 0, 1, 90]);
  await client.ask(1, 10, int(7));
  expect([await debuggee.ended, debuggee.stdout, debuggee.stderr]).toEqual([7, '', '']);
});

test('allow keeps other addresses out', async () => {
  const debuggee = await start(`${LISTENING},allow=127.0.0.2+127.1.0.0/16`);
  await expect(RawClient.attach(await debuggee.port())).rejects.toThrow();
  await debuggee.prints(/Peer not allowed to connect: 127.0.0.1/, 'stderr');
});

test('help lists the options, with no program', async () => {
  const result = await tazzaProcess(['-agentlib:jdwp=help']);
  expect(result).toEqual({ status: 0, stdout: expect.stringContaining('suspend=y|n'), stderr: '' });
});

test('an agent that cannot start says why, and the program does not run', async () => {
  const server = await listen();
  const { port } = server.address();
  server.on('connection', (socket) => socket.resume().end());
  const results = await Promise.all(
    [`server=y,address=${port}`, `address=127.0.0.1:${port}`, 'server=y,timeout=1,quiet=y', 'server=y,allow=x'].map(
      (options) => tazzaProcess([`-agentlib:jdwp=transport=dt_socket,${options}`, ...program]),
    ),
  );
  server.close();
  expect(results).toEqual(
    [
      [2, 'transport error 202: bind failed: Address already in use'],
      [2, 'transport error 202: handshake failed - connection prematurely closed'],
      [2, 'transport error 203: timed out waiting for connection'],
      [2, "transport error 103: invalid IP address in allow option: 'x'"],
    ].map(([status, message]) => ({ status, stdout: '', stderr: `ERROR: ${message}\n` })),
  );
});
