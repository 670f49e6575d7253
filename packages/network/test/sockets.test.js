import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder, run, share, testJdk, testJdks } from '@tazza/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { startRelay } from '../src/node/index.ts';
import { inPage, longer, onHotSpot, reach } from './page.js';
import { closedPort, tcpServer, webServer } from './servers.js';

const closing = async (starting) => {
  const started = await starting;
  onTestFinished(() => started.close());
  return started;
};

longer('own sockets').each(share('sockets', testJdks(), 1))(
  "a VM's own sockets need no permission, and work as on HotSpot $feature",
  async (jdk) => {
    const stdout = await onHotSpot(['Sockets'], jdk);
    expect(stdout).toContain('client: 1000000 [a=b]');
    expect(await inPage(['Sockets'], undefined, { jdk })).toBe(stdout);
  },
);

test('sockets through the relay work as on HotSpot', async () => {
  const server = await closing(tcpServer());
  const ports = [server.port, await closedPort()].map(String);
  const { url } = await closing(startRelay({ allow: ports.map((port) => `127.0.0.1:${port}`), port: 0 }));
  const stdout = await onHotSpot(['Sockets', ...ports]);
  expect(stdout).toContain('echo: true!');
  server.flooded = 0;
  expect(await inPage(['Sockets', ...ports], { relay: url })).toBe(stdout);
  expect(server.flooded).toBeLessThan(2 ** 26);
});

test('the policy and the relay each have their say', async () => {
  const server = await closing(tcpServer());
  const at = `localhost:${server.port}`;
  const { url: relay } = await closing(startRelay({ allow: [at], port: 0 }));
  const pairs = [
    ['socket', `tcp://${at}`],
    ['name', 'tcp://DB.test'],
    ['channel', 'tcp://db.test:5'],
    ['socket', 'tcp://db.test:6'],
  ];
  expect(await reach(pairs, { relay, allow: ['localhost', 'db.test:5'] })).toEqual([
    'localhost/127.0.0.1',
    'DB.test/198.18.0.1',
    'java.net.SocketException: the relay does not allow db.test:5. Start it with --allow db.test:5',
    'java.net.SocketException: db.test:6: the program is not allowed to reach this host',
  ]);
  expect(await reach([pairs[0]], { relay }, { origin: 'https://site.test' })).toEqual([
    `java.net.ConnectException: the relay at ${relay} is not running, or has refused this page. ` +
      `Start it with: tazza relay --allow ${at} --origin https://site.test`,
  ]);
  expect(server.connections).toBe(1);
});

test.runIf(process.env.ALL_MODES)("without fetch, the JDK's own TLS goes through the relay", async () => {
  const store = join(newFolder(), 'keys.p12');
  const key = ['-keyalg', 'EC', '-dname', 'CN=localhost', '-keystore', store, '-storepass', 'secret'];
  await run(join(testJdk().home, 'bin/keytool'), ['-genkeypair', ...key]);
  const { port } = await closing(webServer({ pfx: readFileSync(store), passphrase: 'secret' }));
  const { url: relay } = await closing(startRelay({ allow: [`127.0.0.1:${port}`], port: 0 }));
  const flags = [`-Djavax.net.ssl.trustStore=${store}`, '-Djavax.net.ssl.trustStorePassword=secret'];
  const pairs = ['certificates', 'client-GET'].map((way) => [way, `https://localhost:${port}/closed`]);
  expect(await reach(pairs, { relay, fetch: false }, { flags })).toEqual(['1', 'GET /closed -']);
});
