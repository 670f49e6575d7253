// The relay's end of one connection.
import { connect } from 'node:net';
import { describeError } from '@tazza/natives';
import type { WebSocket } from 'ws';
import { WINDOW } from '../peer.ts';
import { parseSignal, type Signal } from '../relay-protocol.ts';

export interface Destination {
  readonly host: string;
  readonly port: number;
}

/** In milliseconds: how long a silent server has to take the last bytes of a page that has gone. */
const LINGER = 30_000;
const KNOWN = ['ECONNREFUSED', 'ETIMEDOUT', 'EHOSTUNREACH', 'ENETUNREACH'] as const;

function signal(page: WebSocket, message: Signal): void {
  page.send(JSON.stringify(message));
}

export function refuse(page: WebSocket, code: string, message: string): void {
  signal(page, { type: 'refused', code, message });
  page.close();
}

/** In HotSpot's words, where it has some. */
function describe({ code, syscall, message }: NodeJS.ErrnoException, host: string): string {
  if (syscall === 'getaddrinfo') return `${host}: Name or service not known`;
  const known = KNOWN.find((name) => name === code);
  return known ? describeError(known) : message;
}

/** @param report is told whether it has connected */
export function tunnel(page: WebSocket, destination: Destination, report: (outcome: string) => void): void {
  const server = connect({ ...destination, allowHalfOpen: true, noDelay: true });
  let isConnected = false;
  /** Bytes that the page, or the server, has yet to take. */
  let [toPage, toServer] = [0, 0];

  server.on('connect', () => {
    isConnected = true;
    report('connected');
    signal(page, { type: 'open' });
  });
  server.on('data', (bytes) => {
    if (page.readyState !== page.OPEN) return;
    page.send(bytes);
    if ((toPage += bytes.length) >= WINDOW) server.pause();
  });
  server.on('end', () => signal(page, { type: 'end' }));
  server.on('error', (error: NodeJS.ErrnoException) => {
    if (isConnected) return signal(page, { type: 'reset' });
    const message = describe(error, destination.host);
    report(message);
    refuse(page, error.code ?? '', message);
  });
  server.on('close', () => page.close());

  page.on('message', (data: Buffer, isBinary) => {
    if (!isConnected) return page.terminate();
    if (isBinary) {
      if ((toServer += data.length) > WINDOW) return page.terminate();
      return void server.write(data, () => {
        toServer -= data.length;
        if (data.length > 0) signal(page, { type: 'taken', count: data.length });
      });
    }
    const message = parseSignal(data.toString());
    if (message?.type === 'end') server.end();
    else if (message?.type === 'reset') server[server.writableEnded ? 'destroy' : 'resetAndDestroy']();
    // A page cannot have taken what is still here.
    else if (message?.type !== 'taken' || (toPage -= message.count) < page.bufferedAmount - WINDOW) page.terminate();
    else if (toPage < WINDOW) server.resume();
  });
  page.on('close', () => {
    if (!isConnected) return void server.destroy();
    server.setTimeout(LINGER, () => server.destroy()).unref();
    server.destroySoon();
  });
}
