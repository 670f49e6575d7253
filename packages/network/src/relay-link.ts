import type { NetworkTarget } from '@tazza/embed/api';
import { JavaError } from '@tazza/loader';
import type { PageSocket } from './page-socket.ts';
import { type Peer, WINDOW } from './peer.ts';
import { parseSignal, RELAY_PROTOCOL, type Signal } from './relay-protocol.ts';

/** The rest are `ConnectException`. */
const EXCEPTIONS = new Map([
  ['EACCES', 'SocketException'],
  ['ENETUNREACH', 'SocketException'],
  ['EHOSTUNREACH', 'NoRouteToHostException'],
  ['ENOTFOUND', 'UnknownHostException'],
  ['EAI_AGAIN', 'UnknownHostException'],
]);

/** A page is not told why a WebSocket has failed. */
function unreachable(relay: string, { host, port }: NetworkTarget): JavaError {
  const command = `tazza relay --allow ${host}:${port}${globalThis.origin ? ` --origin ${globalThis.origin}` : ''}`;
  const message = `the relay at ${relay} is not running, or has refused this page. Start it with: ${command}`;
  return new JavaError('java/net/ConnectException', message);
}

/** The page's end of a connection through the relay. */
export class RelayLink implements Peer {
  room = WINDOW;
  private readonly socket: PageSocket;
  private readonly webSocket: WebSocket;
  private unreported = 0;
  private hasEnded = false;

  constructor(socket: PageSocket, relay: string, target: NetworkTarget) {
    this.socket = socket;
    try {
      const url = new URL(relay);
      url.search = new URLSearchParams({ host: target.host, port: String(target.port) }).toString();
      this.webSocket = new WebSocket(url, RELAY_PROTOCOL);
    } catch (error) {
      throw new JavaError('java/net/ConnectException', `the relay at ${relay}: ${(error as Error).message}`);
    }
    this.webSocket.binaryType = 'arraybuffer';
    this.webSocket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) =>
      typeof data === 'string' ? this.obey(parseSignal(data)) : socket.receive(new Uint8Array(data));
    // A close follows.
    this.webSocket.onerror = () => {};
    this.webSocket.onclose = () => {
      if (socket.remote) socket.hangUp(!this.hasEnded);
      else if (!socket.connectError) socket.refused(unreachable(relay, target));
    };
  }

  receive(bytes: Uint8Array<ArrayBuffer>): void {
    this.room -= bytes.length;
    this.send(bytes);
  }

  end(): void {
    this.signal({ type: 'end' });
  }

  taken(count: number): void {
    this.unreported += count;
    if (this.unreported < WINDOW / 4) return;
    this.signal({ type: 'taken', count: this.unreported });
    this.unreported = 0;
  }

  hangUp(isReset: boolean): void {
    // A reset would throw away what Java has written and the relay has yet to pass on.
    if (isReset && this.socket.getOption('SO_LINGER') === 0) this.signal({ type: 'reset' });
    this.webSocket.close();
  }

  private obey(signal: Signal | undefined): void {
    const { socket } = this;
    switch (signal?.type) {
      case 'open':
        return void socket.established(this);
      case 'refused':
        return socket.refused(
          new JavaError(`java/net/${EXCEPTIONS.get(signal.code) ?? 'ConnectException'}`, String(signal.message)),
        );
      case 'taken':
        this.room += signal.count;
        return socket.taken();
      case 'end':
        this.hasEnded = true;
        return socket.end();
      default:
        socket.hangUp(true);
        this.webSocket.close();
    }
  }

  private signal(signal: Signal): void {
    this.send(JSON.stringify(signal));
  }

  private send(data: string | Uint8Array<ArrayBuffer>): void {
    if (this.webSocket.readyState === WebSocket.OPEN) this.webSocket.send(data);
  }
}
