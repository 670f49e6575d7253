import { JavaError } from '@tazza/loader';
import {
  ByteQueue,
  codeOf,
  describeError,
  type Endpoint,
  type ErrorCode,
  Ready,
  type SocketOption,
  StreamSocket,
  SystemError,
  WOULD_BLOCK,
} from '@tazza/natives';
import { isLoopback, LOCALHOST, WILDCARD } from './loopback.ts';
import { type Peer, WINDOW } from './peer.ts';
import type { Ports } from './ports.ts';

/** What a socket needs of its network. */
export interface Router {
  readonly ports: Ports<PageSocket>;
  /** Those that are open. */
  readonly sockets: Set<PageSocket>;
  /** The far end. It calls `established` or `refused`, at once or later. */
  connect(socket: PageSocket, endpoint: Endpoint): Promise<Peer>;
}

/** Linux's `somaxconn`. A smaller backlog would only make a client wait, which it does anyway. */
const BACKLOG = 4096;
const INITIAL: Partial<Record<SocketOption, number>> = {
  SO_SNDBUF: WINDOW,
  SO_RCVBUF: WINDOW,
  SO_LINGER: -1,
  TCP_KEEPIDLE: 7200,
  TCP_KEEPINTVL: 75,
  TCP_KEEPCNT: 9,
};

/** A TCP socket of a VM in a page. Its peer is another of them, the relay, or the gateway to `fetch`. */
export class PageSocket extends StreamSocket implements Peer {
  readonly family = 'IPv4';
  local: Endpoint | undefined;
  remote: Endpoint | undefined;
  connectError: ErrorCode | undefined;
  private readonly router: Router;
  /** Only `SO_LINGER` has an effect. */
  private options = INITIAL;
  /** Defined once it listens. */
  private waiting: PageSocket[] | undefined;
  private wanted: Endpoint | undefined;
  private peer: Peer | undefined;
  private readonly input = new ByteQueue();
  private hasInputEnded = false;
  private hasOutputEnded = false;
  /** As with TCP, it learns that its peer has closed only by writing, and the next write fails. */
  private peerState: 'open' | 'closed' | 'reset' = 'open';

  constructor(router: Router) {
    super();
    this.router = router;
    router.sockets.add(this);
  }

  get isListening(): boolean {
    return this.waiting !== undefined;
  }

  private get isOpen(): boolean {
    return this.router.sockets.has(this);
  }

  async bind(endpoint: Endpoint): Promise<void> {
    if (this.local) throw new SystemError('EINVAL');
    if (!isLoopback(endpoint.address)) throw new SystemError('EADDRNOTAVAIL');
    this.local = this.router.ports.take(this, endpoint);
  }

  async listen(): Promise<void> {
    this.local ??= this.router.ports.take(this, { address: WILDCARD, port: 0 });
    this.waiting ??= [];
  }

  /** Gives the server's end of a new connection. */
  admit(client: PageSocket, local: Endpoint): PageSocket {
    if (!this.waiting || this.waiting.length >= BACKLOG) throw new SystemError('ECONNREFUSED');
    const socket = new PageSocket(this.router);
    socket.options = this.options;
    socket.local = local;
    socket.wanted = client.local;
    socket.established(client);
    this.waiting.push(socket);
    this.notify();
    return socket;
  }

  accept(): StreamSocket | undefined {
    if (!this.waiting) throw new SystemError('EINVAL');
    return this.waiting.shift();
  }

  /** It resolves only once the policy has answered, so that no timeout runs while a person is asked. */
  async connect({ address, port }: Endpoint): Promise<void> {
    if (this.wanted) throw new SystemError(this.remote ? 'EISCONN' : 'EALREADY');
    this.wanted = { address: address === WILDCARD ? LOCALHOST : address, port };
    this.local ??= this.router.ports.take(this, { address: LOCALHOST, port: 0 });
    if (this.local.address === WILDCARD) this.local = { ...this.local, address: LOCALHOST };
    try {
      this.peer = await this.router.connect(this, this.wanted);
      if (!this.isOpen) this.peer.hangUp(true);
    } catch (error) {
      this.refused(error);
    }
  }

  established(peer: Peer): Peer {
    this.peer = peer;
    this.remote = this.wanted;
    this.notify();
    return peer;
  }

  refused(error: unknown): void {
    if (error instanceof JavaError) {
      this.connectFailure = error;
      // `isReachable` takes a refusal for a sign of life.
      this.connectError = error.message === describeError('ECONNREFUSED') ? 'ECONNREFUSED' : 'ENETUNREACH';
    } else this.connectError = codeOf(error);
    this.notify();
  }

  override read(into: Uint8Array): number {
    if (!this.remote) throw new SystemError('ENOTCONN');
    const count = this.input.take(into);
    if (count > 0) this.peer?.taken(count);
    if (count > 0 || this.hasInputEnded) return count;
    if (this.peerState === 'reset') throw new SystemError('ECONNRESET');
    return WOULD_BLOCK;
  }

  override available(): number {
    return this.input.size;
  }

  override write(bytes: Uint8Array): number {
    const { peer } = this;
    if (!peer || !this.remote || this.hasOutputEnded || this.peerState === 'reset') throw new SystemError('EPIPE');
    if (this.peerState === 'closed') {
      this.peerState = 'reset';
      return Math.min(bytes.length, WINDOW);
    }
    const count = Math.min(bytes.length, peer.room);
    if (count > 0) peer.receive(bytes.slice(0, count));
    return count > 0 || bytes.length === 0 ? Math.max(count, 0) : WOULD_BLOCK;
  }

  override poll(): number {
    if (this.waiting) return this.waiting.length > 0 ? Ready.In : 0;
    if (!this.wanted) return Ready.Out | Ready.HangUp;
    if (this.connectError || this.peerState === 'reset') return Ready.In | Ready.Out | Ready.Error | Ready.HangUp;
    if (!this.remote) return 0;
    const canWrite = this.hasOutputEnded || this.peerState === 'closed' || (this.peer as Peer).room > 0;
    return (this.input.size > 0 || this.hasInputEnded ? Ready.In : 0) | (canWrite ? Ready.Out : 0);
  }

  shutDown(direction: 'read' | 'write'): void {
    if (direction === 'read') return this.end();
    if (!this.hasOutputEnded) this.peer?.end();
    this.hasOutputEnded = true;
    this.notify();
  }

  sendUrgent(): void {
    throw new SystemError('ENOTSUP');
  }

  peerCredentials(): never {
    throw new SystemError('ENOTSUP');
  }

  getOption(option: SocketOption): number {
    return this.options[option] ?? 0;
  }

  setOption(option: SocketOption, value: number): void {
    this.options = { ...this.options, [option]: value };
  }

  close(): void {
    if (!this.router.sockets.delete(this)) return;
    if (this.local) this.router.ports.release(this, this.local.port);
    for (const socket of this.waiting?.splice(0) ?? []) {
      socket.setOption('SO_LINGER', 0);
      socket.close();
    }
    this.peer?.hangUp(this.input.size > 0 || this.options.SO_LINGER === 0);
  }

  get room(): number {
    return WINDOW - this.input.size;
  }

  receive(bytes: Uint8Array): void {
    this.input.push(bytes);
    this.notify();
  }

  end(): void {
    this.hasInputEnded = true;
    this.notify();
  }

  taken(): void {
    this.notify();
  }

  hangUp(isReset: boolean): void {
    if (this.peerState !== 'open') return;
    this.peerState = isReset ? 'reset' : 'closed';
    if (!isReset) this.hasInputEnded = true;
    this.notify();
  }
}
