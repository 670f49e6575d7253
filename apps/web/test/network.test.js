import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, hotspot, share, testJdk } from '@tazza/testkit';
import { strToU8, zipSync } from 'fflate';
import { onTestFinished } from 'vitest';
import { closedPort, webServer } from '../../../packages/network/test/servers.js';
import { provideJar } from '../../../tools/setup/jars.js';
import { root } from '../../../tools/setup/shell.js';
import { expect, test } from './fixture.js';
import { Watch } from './watch.js';

const programs = ['Http', 'Reach'].map((name) => join(root, `packages/network/test/${name}.java`));

/** Each run takes one of the two longer tests. */
const [http, h2] = ['http', 'h2'].map((name) => test.runIf(share('site network', ['http', 'h2'], 1).includes(name)));

async function startServer() {
  const server = await webServer();
  onTestFinished(server.close);
  return server;
}

/** Resolves to the first thing that it prints and that matches. */
async function startProcess([command, ...args], pattern) {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => child.kill());
  for (let text = ''; ;) {
    const found = pattern.exec((text += await once(child.stdout, 'data')));
    if (found) return found[0];
  }
}

async function configure(site, fields) {
  await site.button('Settings').click();
  for (const [label, text] of Object.entries(fields)) await site.page.getByLabel(label, { exact: true }).fill(text);
  await site.page.keyboard.press('Escape');
}

/** Opens a project that starts from that class. */
async function open(site, main, classes) {
  const files = Object.fromEntries(readdirSync(classes).map((name) => [name, readFileSync(join(classes, name))]));
  await site.open();
  await site.drop({ 'app.jar': zipSync({ 'META-INF/MANIFEST.MF': strToU8(`Main-Class: ${main}\r\n\r\n`), ...files }) });
}

/** Runs the program, gives the answers in turn, and returns the questions and the lines of output. */
async function runAnswering(site, answers) {
  const dialog = site.page.getByRole('dialog');
  const questions = [];
  await site.run();
  for (const answer of answers) {
    await dialog.or(site.ended()).first().waitFor();
    if ((await dialog.count()) === 0) break;
    const shown = await dialog.elementHandle();
    questions.push(await dialog.getByRole('heading').textContent());
    await dialog.getByRole('button', { name: answer }).click();
    await shown.waitForElementState('hidden');
  }
  await site.ended().waitFor();
  return { questions, lines: (await site.output()).trimEnd().split('\n') };
}

test('a program reaches only what its user allows, with no cookies, and is told of CORS', async ({ site }) => {
  const [server, other] = [await startServer(), await startServer()];
  const [url, otherUrl] = [server, other].map(({ port }) => `http://127.0.0.1:${port}`);
  await open(site, 'Reach', await compile(programs));
  await site.page.context().addCookies([{ name: 'session', value: 'secret', url: site.host.url }]);
  const ways = [
    `GET ${otherUrl}`,
    `GET ${url}/cookies`,
    `POST ${url}/closed`,
    `GET ${url}/redirect?status=302&to=${otherUrl}`,
  ];
  await configure(site, {
    Arguments: [...ways, `socket tcp://localhost:${other.port}`, 'socket tcp://db.test:1'].join(' '),
  });

  const { questions, lines } = await runAnswering(site, ['Refuse', 'Allow', 'Refuse']);
  expect(questions).toEqual([
    `Let this program reach ${otherUrl}?`,
    `Let this program reach ${url}?`,
    `Follow the redirects of ${url}?`,
  ]);
  const expected = [
    'not allowed to reach',
    'none',
    'refused by CORS',
    'are not allowed',
    'Connection refused',
    'address in Settings',
  ];
  expect(lines).toEqual(expected.map((text) => expect.stringContaining(text)));
  expect(other.seen).toEqual([]);

  // A yes is remembered, and a no is not.
  expect((await runAnswering(site, ['Allow', 'Allow'])).lines[3]).toBe('GET / - ');
});

http('both clients and WebSocket work as on HotSpot', async ({ site }) => {
  const url = `http://127.0.0.1:${(await startServer()).port}`;
  const classes = await compile(programs);
  const { stdout } = await hotspot(['-cp', classes, 'Http', url]);
  await open(site, 'Http', classes);
  await configure(site, { Arguments: url });
  const { questions, lines } = await runAnswering(site, ['Allow', 'Allow', 'Allow']);
  // How far to download ahead of its reader is the browser's choice. `@tazza/network` tests what is ours.
  const comparable = (line) => line.replace(/held back: \w+/, '');
  expect(lines.map(comparable)).toEqual(stdout.trimEnd().split('\n').map(comparable));
  expect(questions.at(-1)).toBe(`Let this program reach ${url.replace('http', 'ws')}?`);
});

h2("H2's client reaches a server through the relay", async ({ site }) => {
  const [jar, port] = [provideJar('libh2-java', 'h2.jar'), await closedPort()];
  const java = [join(testJdk().home, 'bin/java'), '-XX:TieredStopAtLevel=1', '-Dh2.bindAddress=127.0.0.1', '-cp', jar];
  const tazza = [process.execPath, join(root, 'apps/cli/dist/tazza.js')];
  const [relay] = await Promise.all([
    startProcess([...tazza, 'relay', '--allow', `127.0.0.1:${port}`, '--port', '0'], /ws:\S+/),
    startProcess([...java, 'org.h2.tools.Server', '-tcp', '-tcpPort', String(port), '-ifNotExists'], /running/),
  ]);
  const source = `class Query {
    public static void main(String[] args) throws Exception {
      try (var connection = java.sql.DriverManager.getConnection(args[0])) {
        var rows = connection.createStatement().executeQuery("select x from system_range(1, 1000)");
        long sum = 0;
        while (rows.next()) sum += rows.getLong(1);
        System.out.println(sum);
      }
    }
  }`;
  await open(site, 'Query', await compile({ 'Query.java': source }));
  await site.drop({ 'h2.jar': readFileSync(jar) });
  await configure(site, { Arguments: `jdbc:h2:tcp://localhost:${port}/mem:test`, Relay: relay });
  expect(await runAnswering(site, ['Allow'])).toEqual({
    questions: [`Let this program reach localhost:${port}?`],
    lines: ['500500'],
  });
});

test.runIf(process.env.ALL_MODES)(
  'a run that can go back, or has its own collector, reaches only itself',
  async ({ site }) => {
    const server = await startServer();
    await site.open();
    await site.write(`public class Main {
    public static void main(String[] args) throws Exception {
      int port = 8000;
      var own = new java.net.ServerSocket(port);
      System.out.println(new java.net.Socket("localhost", port).isConnected());
      try { java.net.URI.create("http://127.0.0.1:${server.port}").toURL().openStream(); } catch (java.io.IOException e) { System.out.println(e); }
    }
  }`);
    await site.button('Watch').click();
    const watch = new Watch(site);
    await watch.press('Debug', 'line 3');
    for (const line of [4, 5, 6]) await watch.press('Step over', `line ${line}`);
    for (const line of [5, 4, 3]) await watch.press('Step back', `line ${line}`);
    await site.button('Continue').click();
    await site.ended().waitFor();
    expect(await site.output()).toMatch(/^true\n.*the network is off. Going back a step/);

    await site.button('Watch').click();
    await site.button('Settings').click();
    await site.button('Write your own').click();
    expect(await site.runToEnd()).toMatch(/^true\n.*the network is off. A project with its own collector/);
    expect(server.seen).toEqual([]);
  },
);
