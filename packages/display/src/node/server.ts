import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import type { DisplayPort } from '../protocol.ts';
import { decode, encode, LARGEST_FILE, REPLACED } from '../wire.ts';

export interface ServeOptions {
  /** The default is any free one. */
  port?: number;
  /** The folder of `page.js` and what that imports, if this package has been bundled. */
  scripts?: URL;
}

export interface DisplayServer {
  /** Whoever has it can see and work the windows. */
  readonly url: string;
  /** For the option `display` of `createVm`. */
  readonly display: DisplayPort;
  close(): Promise<void>;
}

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tazza</title>
<link rel="icon" href="data:,">
<style>
body { margin: 0; background: #56657c; color: #fff; font: 16px system-ui, sans-serif; }
main { position: fixed; inset: 0; }
p { margin: 40vh 1em 0; text-align: center; }
</style>
<p role="status">The program has no window open.</p>
<main></main>
<script type="module" src="page.js"></script>
`;

const HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};
/** In milliseconds: how long a tab has to take the last messages. */
const LAST_WAIT = 1000;

/** Serves a VM's windows to one browser tab at a time, on this machine only. */
export async function serveDisplay(options: ServeOptions = {}): Promise<DisplayServer> {
  if (typeof options !== 'object' || !options) throw new TypeError('the options must be an object such as { port }');
  const { port: wanted = 0, scripts = new URL('..', import.meta.url) } = options;
  if (!Number.isInteger(wanted) || wanted < 0 || wanted > 65535)
    throw new TypeError('port must be a whole number up to 65535');
  if (!(scripts instanceof URL)) throw new TypeError('scripts must be the URL of a folder');
  const root = Buffer.from(`/${randomBytes(16).toString('hex')}/`);

  /** What is asked for under the secret. A name that was made to lead here, or a page of another origin, gets nothing. */
  const nameIn = ({ url = '', headers: { host, origin } }: IncomingMessage): string | undefined => {
    const start = Buffer.from(url).subarray(0, root.length);
    const isOwn =
      /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host ?? '') && [undefined, `http://${host}`].includes(origin);
    return isOwn && start.length === root.length && timingSafeEqual(start, root) ? url.slice(root.length) : undefined;
  };
  const respond = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const name = nameIn(request);
    const isScript = /^[a-z-]+\.js$/.test(name ?? '');
    const script = isScript ? await readFile(new URL(name as string, scripts)).catch(() => undefined) : undefined;
    const [status, type, body] =
      name === ''
        ? [200, 'html', PAGE]
        : script
          ? [200, 'javascript', script]
          : [name ? 404 : 403, 'plain', 'Use the address that Tazza printed.\n'];
    response.writeHead(status, { ...HEADERS, 'Content-Type': `text/${type}; charset=utf-8` }).end(body);
  };

  let tab: WebSocket | undefined;
  const display: DisplayPort = { onmessage: null, postMessage: (message) => tab?.send(encode(message as object)) };
  const adopt = (socket: WebSocket): void => {
    tab?.close(REPLACED);
    tab = socket;
    // It closes next.
    socket.on('error', () => {});
    socket.on('message', (bytes: Buffer) => {
      const data = socket === tab ? decode(bytes) : undefined;
      if (data) display.onmessage?.({ data });
    });
    socket.on('close', () => {
      if (socket !== tab) return;
      tab = undefined;
      display.onmessage?.({ data: { type: 'focus', hasFocus: false } });
    });
  };

  const sockets = new WebSocketServer({ noServer: true, maxPayload: LARGEST_FILE + 2 ** 16 });
  const server = createServer((request, response) => void respond(request, response));
  server.on('upgrade', (request, socket, head) => {
    if (nameIn(request) === 'socket' && request.headers.origin)
      return sockets.handleUpgrade(request, socket, head, adopt);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n', () => socket.destroy());
  });
  await once(server.listen(wanted, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${root}`,
    display,
    async close() {
      const timer = setTimeout(() => sockets.clients.forEach((socket) => socket.terminate()), LAST_WAIT);
      for (const socket of sockets.clients) socket.close();
      await new Promise((resolve) => (server.close(resolve), server.closeAllConnections()));
      clearTimeout(timer);
    },
  };
}
