// Lets pages on this machine's browsers reach the TCP servers that are listed, and no others.
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { WINDOW } from '../peer.ts';
import { RELAY_PROTOCOL } from '../relay-protocol.ts';
import { type Destination, refuse, tunnel } from './tunnel.ts';

export const DEFAULT_RELAY_PORT = 7878;

export interface RelayOptions {
  /** What pages may reach, each as `HOST:PORT`. */
  readonly allow: readonly string[];
  /** The pages that may use it, such as `https://example.com`. The default is any on `localhost`, `127.0.0.1` or `[::1]`. */
  readonly origins?: readonly string[];
  /** 0 is any that is free. */
  readonly port?: number;
  /** Is given a line for each connection and each refusal. */
  readonly log?: (line: string) => void;
}

export interface Relay {
  /** For `policy.network.relay`. */
  readonly url: string;
  /** Ends every connection. */
  close(): Promise<void>;
}

const LOCAL_NAMES = ['localhost', '127.0.0.1', '[::1]'];

/** A socket in a page cannot tell which of these two it was given. */
const keyOf = ({ host, port }: Destination): string => `${host === '127.0.0.1' ? 'localhost' : host}:${port}`;
/** A page chooses this text, and it goes to a terminal. */
const printable = (text: string | undefined): string =>
  String(text)
    .slice(0, 300)
    .replace(/[^ -~]/g, '?');

function parseDestination(text: string): Destination {
  const [, host, port] = /^([\w.-]+):(\d{1,5})$/.exec(text) ?? [];
  if (!host || Number(port) < 1 || Number(port) > 65535)
    throw new TypeError(`expected a name or an IPv4 address and a port, such as localhost:5432, not '${text}'`);
  return { host: host.toLowerCase(), port: Number(port) };
}

function parseOrigin(text: string): string {
  const url = /^https?:\/\/[^/*@?#]+\/?$/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url)
    throw new TypeError(`expected an origin, such as https://example.com or http://localhost:5173, not '${text}'`);
  return url.origin;
}

function isLocalOrigin(origin: string): boolean {
  return /^https?:/.test(origin) && URL.canParse(origin) && LOCAL_NAMES.includes(new URL(origin).hostname);
}

/** Resolves once it listens, on 127.0.0.1 alone. */
export async function startRelay(options: RelayOptions): Promise<Relay> {
  const { allow, origins = [], port = DEFAULT_RELAY_PORT, log = () => {} } = options ?? {};
  if (!Array.isArray(allow) || allow.length === 0)
    throw new TypeError("allow must list what to reach, such as ['localhost:5432']");
  if (!Array.isArray(origins)) throw new TypeError("origins must be an array, such as ['https://example.com']");
  if (!Number.isInteger(port) || port < 0 || port > 65535) throw new TypeError('the port must be from 0 to 65535');
  if (typeof log !== 'function') throw new TypeError('log must be a function');
  const destinations = new Map(allow.map(parseDestination).map((destination) => [keyOf(destination), destination]));
  const pages = origins.map(parseOrigin);

  const objectionTo = ({ headers: { host, origin }, socket }: IncomingMessage): string | undefined => {
    // A site could have its own name lead here.
    const hosts = LOCAL_NAMES.flatMap((name) => [
      `${name}:${socket.localPort}`,
      ...(socket.localPort === 80 ? [name] : []),
    ]);
    if (!hosts.includes(host ?? ''))
      return `a request for the host ${printable(host)}, which is not this machine's name`;
    if (origin === undefined || origin === 'null') return 'a request that names no origin';
    if (pages.length > 0 ? pages.includes(origin) : isLocalOrigin(origin)) return undefined;
    return `a page of ${printable(origin)}. If you trust it, add --origin ${printable(origin)}`;
  };

  const webSockets = new WebSocketServer({
    noServer: true,
    maxPayload: WINDOW,
    handleProtocols: (offered) => offered.has(RELAY_PROTOCOL) && RELAY_PROTOCOL,
  });
  const server = createServer((_, response) => {
    response.writeHead(426, { 'Content-Type': 'text/plain', Upgrade: 'websocket', Connection: 'close' });
    response.end("This is Tazza's relay. It speaks only to Java in a page.\n");
  });
  server.on('upgrade', (request, socket, head) => {
    const objection = objectionTo(request);
    if (objection) {
      log(`Refused ${objection}`);
      socket.on('error', () => {}).once('finish', () => socket.destroy());
      return void socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: 0\r\n\r\n');
    }
    webSockets.handleUpgrade(request, socket, head, (page) => {
      // A close follows.
      page.on('error', () => {});
      const query = new URLSearchParams(request.url?.split('?')[1]);
      const wanted = { host: query.get('host')?.toLowerCase() ?? '', port: Number(query.get('port')) };
      const [destination, name] = [destinations.get(keyOf(wanted)), printable(keyOf(wanted))];
      const origin = printable(request.headers.origin);
      if (page.protocol !== RELAY_PROTOCOL) {
        log(`Refused a page of ${origin}, which is of another release of Tazza`);
        page.close();
      } else if (destination) tunnel(page, destination, (outcome) => log(`${origin} to ${name}: ${outcome}`));
      else {
        log(`Refused ${name} to a page of ${origin}: it is not listed`);
        refuse(page, 'EACCES', `the relay does not allow ${name}. Start it with --allow ${name}`);
      }
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  // A failure to accept, for want of descriptors, loses that connection alone.
  server.on('error', (error) => log(error.message));
  return {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      for (const page of webSockets.clients) page.terminate();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
