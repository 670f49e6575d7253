import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { relayCommand, startRelay } from '../src/node/index.ts';
import { tcpServer } from './servers.js';

async function start(options) {
  const [server, lines] = [await tcpServer(), []];
  const relay = await startRelay({
    allow: [`127.0.0.1:${server.port}`],
    port: 0,
    log: (line) => lines.push(line),
    ...options,
  });
  onTestFinished(() => (server.close(), relay.close()));
  const open = (headers) =>
    new WebSocket(`${relay.url}/?host=localhost&port=${server.port}`, 'tazza-relay-1', { headers });
  const answerTo = (headers) =>
    once(open(headers), 'message').then(
      ([text]) => JSON.parse(text).type,
      ({ message }) => message.slice(-3),
    );
  return { server, relay, lines, open, answerTo };
}

test('by default it serves only pages on this machine, and only under its own name', async () => {
  const { answerTo, relay, server, lines } = await start();
  for (const origin of ['https://site.test', 'http://localhost.site.test', 'null'])
    expect(await answerTo({ origin })).toBe('403');
  expect(await answerTo({})).toBe('403');
  expect(await answerTo({ origin: 'http://localhost', host: `site.test:${new URL(relay.url).port}` })).toBe('403');
  expect(server.connections).toBe(0);
  expect(lines[0]).toBe('Refused a page of https://site.test. If you trust it, add --origin https://site.test');
  expect(await answerTo({ origin: 'http://localhost:5173' })).toBe('open');
  expect((await fetch(relay.url.replace('ws', 'http'))).status).toBe(426);
});

test('origins that are named are the only ones', async () => {
  const { answerTo } = await start({ origins: ['https://Site.test/'] });
  const origins = ['https://site.test', 'http://site.test', 'http://localhost:5173'];
  expect(await Promise.all(origins.map((origin) => answerTo({ origin })))).toEqual(['open', '403', '403']);
});

test.each(['nonsense', 'null', '{"type":"taken","count":-1}', Buffer.alloc(2 ** 18 + 1)])(
  'a page that breaks the protocol loses its connection alone (%#)',
  async (message) => {
    const { open, answerTo } = await start();
    const page = open({ origin: 'http://localhost' });
    await once(page, 'message');
    page.send(message);
    await once(page, 'close');
    expect(await answerTo({ origin: 'http://localhost' })).toBe('open');
  },
);

test('the command says where it listens, or what is wrong', async () => {
  const outcomeOf = async (...args) => {
    const lines = [];
    const status = await relayCommand(args, (stream, line) => lines.push(`${stream} ${line}`), AbortSignal.abort());
    return `${status} ${lines}`;
  };
  const allow = ['--allow', 'localhost:5432'];
  expect(await outcomeOf(...allow, '--port=0')).toMatch(
    /^0 stdout Relaying at ws:\/\/127.0.0.1:\d+ to localhost:5432, for pages on localhost$/,
  );
  expect(await outcomeOf('--help')).toContain('0 stdout Usage');
  expect(await outcomeOf()).toContain('1 stderr Error: say what pages may reach');
  expect(await outcomeOf('--allow', '*:80')).toContain("such as localhost:5432, not '*:80'");
  expect(await outcomeOf(...allow, '--origin', '*')).toContain('expected an origin');
  expect(await outcomeOf(...allow, '--port', 'x')).toContain('the port must be');
  expect(await outcomeOf(...allow, '--prot')).toContain("Unknown option '--prot'");
  const { server } = await start();
  expect(await outcomeOf(...allow, `--port=${server.port}`)).toContain(`port ${server.port} is in use`);
});
