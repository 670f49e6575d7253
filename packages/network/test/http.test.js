import { share, testJdks } from '@tazza/testkit';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { inPage, longer, onHotSpot, reach } from './page.js';
import { closedPort, webServer } from './servers.js';

const [server, other] = await Promise.all([webServer(), webServer()]);
afterAll(() => [server, other].forEach(({ close }) => close()));
beforeEach(() => [server, other].forEach(({ seen }) => seen.splice(0)));
const [host, otherHost] = [server, other].map(({ port }) => `127.0.0.1:${port}`);
const url = `http://${host}`;
const away = `${url}/redirect?status=307&to=http://${otherHost}/end`;
const containing = (...texts) => texts.map((text) => expect.stringContaining(text));

/** Node's `fetch` knows no CORS, and shows redirects. */
function actAsBrowser() {
  const { fetch } = globalThis;
  const calls = [];
  vi.stubGlobal('fetch', async (given, options) => {
    const request = new Request(given, options);
    calls.push(request);
    if (request.url.startsWith('https:')) return new Response('secure');
    const response = await fetch(request, options);
    if (request.url.endsWith('/closed') && request.mode === 'cors') throw new TypeError('Failed to fetch');
    return Object.defineProperty(response, 'type', { value: response.status === 307 ? 'opaqueredirect' : 'cors' });
  });
  return calls;
}

test.each(share('http', testJdks(), 1))('both clients and WebSocket work as on HotSpot $feature', async (jdk) => {
  const stdout = await onHotSpot(['Http', url], jdk);
  expect(stdout).toContain('1000 bye');
  actAsBrowser();
  expect(await inPage(['Http', url], true, { jdk })).toBe(stdout);
});

longer('off')('the network is off, and each way out says how to turn it on', async () => {
  const calls = actAsBrowser();
  const ways = [
    ['GET', url],
    ['client-GET', url],
    ['websocket', `ws://${host}`],
    ['udp', url],
  ];
  const sockets = ['name', 'socket', 'channel'].map((way) => [way, 'tcp://db.test:1']);
  const off = `ConnectException: ${host}: the network is off. Turn it on with createVm({ policy: { network: true } })`;
  const noNames = 'db.test: the network is off, and in a browser, sockets and names need a relay. Start `tazza relay';
  expect(await reach([...ways, ...sockets])).toEqual(
    containing(
      off,
      off,
      off,
      'UDP sockets are not available',
      ...[1, 2].map(() => `UnknownHostException: ${noNames}`),
      noNames,
    ),
  );
  expect([calls, server.seen]).toEqual([[], []]);
});

longer('failures')('a failure names its cause, and nothing is sent twice', async () => {
  const calls = actAsBrowser();
  const closed = `127.0.0.1:${await closedPort()}`;
  const cors = `java.io.IOException: ${url}/closed: refused by CORS`;
  const down = `ConnectException: http://${closed}/: the browser could not connect`;
  const cases = [
    ['POST', `${url}/closed`, cors],
    ['client-POST', `${url}/closed`, cors],
    ['GET', `http://${closed}/?secret`, down],
    ['client-POST', `http://${closed}`, down],
    ['websocket', `ws://${closed}`, 'could not open the WebSocket'],
    ['websocket', `ws://localhost:${server.port}`, "would carry the page's cookies"],
    ['websocket-header', `ws://${host}`, 'cannot send the header x-given'],
    ['cookie', url, 'its own Cookie header'],
    ['TRACE', url, 'TRACE'],
    ['GET', `https://${host}`, 'secure'],
    ['client-GET', `https://${host}`, 'secure'],
    ['certificates', `https://${host}`, 'SSLPeerUnverifiedException: the browser has checked'],
  ];
  expect(
    await reach(
      cases.map((it) => it.slice(0, 2)),
      true,
    ),
  ).toEqual(containing(...cases.map((it) => it[2])));
  expect(calls.filter(({ method }) => method === 'POST')).toHaveLength(3);
  expect(calls.filter(({ credentials }) => credentials !== 'omit')).toEqual([]);
  expect(server.seen.map(({ method }) => method)).toEqual(['POST', 'HEAD', 'POST', 'HEAD']);
});

test('a list keeps requests and their redirects from other hosts, and cookies go only where asked', async () => {
  const calls = actAsBrowser();
  const pairs = [
    ['GET', url],
    ['GET', `http://${otherHost}`],
    ['GET', away],
    ['GET', `${url}/closed`],
  ];
  expect(await reach(pairs, { allow: [host], cookies: ['localhost'] })).toEqual(
    containing(
      'GET / -',
      'not allowed to reach this host',
      `redirects from ${host} are not allowed`,
      'refused by CORS, or',
    ),
  );
  expect(calls.map(({ credentials }) => credentials)).toEqual(['include', 'include', 'include']);
  expect(other.seen).toEqual([]);
});

test('functions are asked about a redirect, and about where it has led', async () => {
  actAsBrowser();
  const asked = [];
  const allow = async ({ port, redirectedFrom }) => port === server.port || asked.push(redirectedFrom) > 2;
  const redirects = ({ port, hasRedirected }) => (hasRedirected ? asked.push(port) > 0 : asked.length > 0);
  expect(
    await reach(
      [
        ['POST', away],
        ['GET', away],
        ['GET', away],
      ],
      { allow, redirects },
    ),
  ).toEqual(
    containing('a second time', `${otherHost}, to which ${host} has redirected: the program is not`, 'GET /end'),
  );
  expect(asked.slice(0, 3)).toEqual([server.port, host, host]);
  expect(other.seen.map(({ method }) => method)).toEqual(['GET', 'GET']);
});
