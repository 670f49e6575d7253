import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { serveDisplay } from '../src/node/index.ts';
import { decode, encode } from '../src/wire.ts';
import { stubPage, windowOf } from './page.js';

async function serve() {
  const folder = mkdtempSync(join(tmpdir(), 'tazza-display-'));
  writeFileSync(join(folder, 'page.js'), 'the script');
  const server = await serveDisplay({ scripts: pathToFileURL(`${folder}/`) });
  onTestFinished(() => (rmSync(folder, { recursive: true }), server.close()));
  const heard = [];
  server.display.onmessage = ({ data }) => heard.push(data);
  return { ...server, heard, origin: new URL(server.url).origin };
}

async function request(url, options = {}) {
  const [response] = await once(get(url, options), 'response');
  return `${response.statusCode} ${(await text(response)).slice(0, 15)}`;
}

async function connect(url, options) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}socket`, options);
  await once(socket, 'open');
  return socket;
}

test('only the secret, under a name of this machine and from its own origin, gets anything', async () => {
  const { url, origin } = await serve();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}\/$/);
  expect([await request(url), await request(`${url}page.js`)]).toEqual(['200 <!doctype html>', '200 the script']);
  expect(await request(url, { path: `${new URL(url).pathname}../page.js` })).toMatch(/^404/);
  const wrong = `${origin}/${'0'.repeat(32)}/`;
  for (const [address, headers] of [
    [origin],
    [wrong],
    [url, { host: 'example.com' }],
    [url, { origin: 'http://example.com' }],
  ])
    expect(await request(address, { headers })).toMatch(/^403/);
  for (const [address, options] of [
    [wrong, { origin }],
    [url],
    [url, { origin: 'null' }],
    [url, { origin: 'http://127.0.0.1:1' }],
  ])
    await expect(connect(address, options)).rejects.toThrow('403');
});

test('messages pass both ways, to the newest tab', async () => {
  const { url, origin, display, heard } = await serve();
  const first = await connect(url, { origin });
  const [[code], second] = await Promise.all([once(first, 'close'), connect(url, { origin })]);
  const upload = { type: 'upload', name: 'é\0', data: Buffer.of(0, 1) };
  for (const bytes of ['null', '{', '{"type":1}', encode(upload)]) second.send(bytes);
  display.postMessage({ type: 'copy', text: '日' }, []);
  expect([code, decode((await once(second, 'message'))[0])]).toEqual([4000, { type: 'copy', text: '日' }]);
  second.close();
  await vi.waitFor(() => expect(heard).toEqual([upload, { type: 'focus', hasFocus: false }]), 60_000);
});

test('the tab opens a display, is named after a window, and says when the program has ended', async () => {
  const { url, origin, display, heard, close } = await serve();
  const { document } = stubPage();
  document.body.innerHTML = '<p></p><main></main>';
  vi.stubGlobal('location', { href: url });
  vi.stubGlobal('WebSocket', function (address) {
    return new WebSocket(address, { origin });
  });
  await import('../src/page.ts');
  await vi.waitFor(() => expect(heard[0]).toMatchObject({ type: 'open' }), 60_000);
  for (const message of [windowOf(7), { type: 'stack', ids: [7], active: 0 }]) display.postMessage(message, []);
  await vi.waitFor(() => expect(document.title).toBe('Window 7'), 60_000);
  await close();
  await vi.waitFor(() => expect(document.body.textContent).toBe('The program has ended.'), 60_000);
});

test('a port that is taken, or is none, is refused', async () => {
  const { url } = await serve();
  await expect(serveDisplay({ port: Number(new URL(url).port) })).rejects.toThrow('EADDRINUSE');
  await expect(serveDisplay({ port: '80' })).rejects.toThrow(TypeError);
});
