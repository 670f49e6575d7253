import { once } from 'node:events';
import fs from 'node:fs';
import type { AddressInfo, Server, Socket } from 'node:net';
import { dirname } from 'node:path';
import { attempt, codeOf, type ErrorCode } from '../errors.ts';
import {
  type Endpoint,
  type Family,
  Ready,
  type SocketOption,
  StreamSocket,
  SystemError,
  WOULD_BLOCK,
} from '../index.ts';
import { bindHandle, type BoundHandle } from './bound-handle.ts';
import { load } from './lazy.ts';
import { IS_LINUX, IS_NODE, IS_WINDOWS } from './system.ts';
import type { Resources } from './resources.ts';
import { descriptorOf, SocketOptions } from './socket-options.ts';
import { findSocketPipe, newSocketPipe } from './socket-pipes.ts';
import { StreamInput } from './stream-input.ts';
import { WriteRetry } from './write-retry.ts';

/** Connections are taken only between the VM's turns, so more of them gather than on HotSpot. */
const SMALLEST_BACKLOG = 511;
/** The most that is left with Node at once, where a socket has no descriptor to write to. */
const HANDED_OVER = 16384;
const MSG_OOB = 1;
const [SOL_SOCKET, SO_PEERCRED] = [1, 17];
const UNNAMED: Endpoint = { address: '', port: 0 };

/** TCP, or a Unix socket. It becomes a server of Node when it listens, and a socket of Node when it connects. */
export class NodeStreamSocket extends StreamSocket {
  readonly family: Family;
  local: Endpoint | undefined;
  remote: Endpoint | undefined;
  connectError: ErrorCode | undefined;
  private readonly resources: Resources;
  private readonly options: SocketOptions;
  private handle: BoundHandle | undefined;
  private server: Server | undefined;
  /** Defined once it listens. */
  private accepted: NodeStreamSocket[] | undefined;
  private stream: Socket | undefined;
  private input: StreamInput | undefined;
  private isInputShut = false;
  private isWatched = false;
  private readonly retry = new WriteRetry(() => this.notify());

  constructor(resources: Resources, family: Family, options = new SocketOptions()) {
    super();
    this.resources = resources;
    this.family = family;
    this.options = options;
    resources.open.add(this);
  }

  async bind(endpoint: Endpoint): Promise<void> {
    if (this.local) throw new SystemError('EINVAL');
    if (this.family !== 'Unix' && !IS_NODE) {
      // Bun and Deno can bind only by listening, so a server holds the port.
      const reusePort = this.options.get('SO_REUSEPORT') !== 0;
      await this.serve({ host: endpoint.address, port: endpoint.port, exclusive: true, reusePort }, 0);
      this.local = { address: endpoint.address, port: (this.server?.address() as AddressInfo).port };
      return;
    }
    if (this.family !== 'Unix') {
      [this.handle, this.local] = bindHandle(endpoint, this.options.get('SO_REUSEPORT') !== 0);
      return;
    }
    // libuv reports a missing directory as a lack of permission.
    if (!fs.existsSync(dirname(endpoint.address))) throw new SystemError('ENOENT');
    await this.serve({ path: IS_WINDOWS ? newSocketPipe(endpoint.address) : endpoint.address, exclusive: true }, 0);
    this.local = endpoint;
  }

  async listen(backlog: number): Promise<void> {
    if (!this.local) await this.bind({ address: this.family === 'IPv6' ? '::' : '0.0.0.0', port: 0 });
    this.accepted ??= [];
    if (this.handle) await this.serve(this.takeHandle(), backlog);
  }

  accept(): StreamSocket | undefined {
    if (!this.accepted) throw new SystemError('EINVAL');
    return this.accepted.shift();
  }

  async connect({ address, port }: Endpoint): Promise<void> {
    if (this.stream) throw new SystemError(this.remote ? 'EISCONN' : 'EALREADY');
    const { family } = this;
    const isPipe = IS_WINDOWS && family === 'Unix';
    const path = isPipe ? findSocketPipe(address) : address;
    this.closeServer();
    const options = { allowHalfOpen: true, manualStart: true, handle: this.takeHandle() };
    const stream = (this.stream = new (load('node:net').Socket)(options));
    const from = IS_NODE || !this.local ? {} : { localAddress: this.local.address, localPort: this.local.port };
    stream.connect(family === 'Unix' ? { path } : { host: this.spell(address), port, ...from });
    stream.on('error', (error) => {
      if (!this.input) this.connectError = isPipe ? 'ECONNREFUSED' : codeOf(error);
      this.notify();
    });
    const findLocal = (): void => {
      // Bun and Deno tell only once it is connected.
      const local = family === 'Unix' || stream.destroyed ? undefined : (stream.address() as Partial<AddressInfo>);
      if (local?.address) this.local = local as AddressInfo;
    };
    stream.once('connect', () => (findLocal(), this.attach(stream, { address, port })));
    await new Promise(setImmediate);
    findLocal();
  }

  override read(into: Uint8Array): number {
    if (!this.input) throw new SystemError('ENOTCONN');
    const count = this.input.read(into);
    return count === WOULD_BLOCK && this.isInputShut ? 0 : count;
  }

  override available(): number {
    return this.input?.available() ?? 0;
  }

  override write(bytes: Uint8Array): number {
    const { stream } = this;
    if (!stream?.writable || !this.input) throw new SystemError('EPIPE');
    if (stream.writableLength > 0 || this.retry.isWaiting) return WOULD_BLOCK;
    const fd = descriptorOf(stream);
    if (fd !== undefined) return this.writeDirectly(fd, bytes);
    const part = Buffer.from(bytes.subarray(0, HANDED_OVER));
    stream.write(part, () => this.notify());
    return part.length;
  }

  override poll(): number {
    const { accepted, stream, input } = this;
    if (accepted) return accepted.length > 0 ? Ready.In : 0;
    if (!stream) return Ready.Out | Ready.HangUp;
    if (this.connectError || stream.errored) return Ready.In | Ready.Out | Ready.Error | Ready.HangUp;
    if (!input) return 0;
    return (
      (input.isReady || this.isInputShut ? Ready.In : 0) |
      (stream.writableLength === 0 && !this.retry.isWaiting ? Ready.Out : 0)
    );
  }

  shutDown(direction: 'read' | 'write'): void {
    if (direction === 'read') this.isInputShut = true;
    // A named pipe cannot be closed by half.
    else if (IS_WINDOWS && this.family === 'Unix') throw new SystemError('ENOTSUP');
    else this.stream?.end();
    this.notify();
  }

  sendUrgent(byte: number): void {
    if (!IS_NODE) throw new SystemError('ENOTSUP');
    this.resources.libc.call('send', descriptorOf(this.stream) ?? -1, Uint8Array.of(byte), 1, MSG_OOB);
  }

  peerCredentials(): { user: number; group: number } {
    if (!IS_LINUX || !IS_NODE) throw new SystemError('ENOTSUP');
    const fd = descriptorOf(this.stream);
    if (fd === undefined) throw new SystemError('ENOTCONN');
    const ucred = new Int32Array(3);
    this.resources.libc.call('getsockopt', fd, SOL_SOCKET, SO_PEERCRED, ucred, Int32Array.of(ucred.byteLength));
    return { user: ucred[1], group: ucred[2] };
  }

  getOption(option: SocketOption): number {
    return this.options.get(option);
  }

  setOption(option: SocketOption, value: number): void {
    this.options.chosen.set(option, value);
    if (this.input) this.applyOption(option);
  }

  close(): void {
    const { stream, resources } = this;
    if (!resources.open.delete(this)) return;
    this.takeHandle()?.close();
    this.closeServer();
    for (const waiting of this.accepted?.splice(0) ?? []) waiting.close();
    if (!stream || stream.destroyed) return;
    if (this.options.get('SO_LINGER') === 0 && this.input && this.family !== 'Unix' && !stream.writableEnded) {
      stream.resetAndDestroy();
    } else if (stream.writableLength === 0) {
      stream.destroy();
    } else {
      stream.destroySoon();
      resources.flush(new Promise((resolve) => stream.once('close', resolve)), () => stream.destroy());
    }
  }

  protected override setWatched(isWatched: boolean): void {
    this.isWatched = isWatched;
    this.input?.setWanted(isWatched);
  }

  private writeDirectly(fd: number, bytes: Uint8Array): number {
    try {
      const count = fs.writeSync(fd, bytes);
      this.retry.reset();
      return count;
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
      this.retry.schedule();
      return WOULD_BLOCK;
    }
  }

  private async serve(where: object | undefined, backlog: number): Promise<void> {
    const options = { allowHalfOpen: true, pauseOnConnect: true };
    const server = load('node:net').createServer(options, (stream) => this.admit(stream));
    this.server = server.listen(where, Math.max(backlog, SMALLEST_BACKLOG));
    await once(server, 'listening');
    // A failure to accept, for want of descriptors, loses that connection alone.
    server.on('error', () => {});
  }

  private takeHandle(): BoundHandle | undefined {
    const { handle } = this;
    this.handle = undefined;
    return handle;
  }

  /** A socket that is bound to an IPv6 address reaches an IPv4 one in its mapped form. */
  private spell(address: string): string {
    return this.local?.address.includes(':') && !address.includes(':') ? `::ffff:${address}` : address;
  }

  private admit(stream: Socket): void {
    // A socket that is only bound takes no connections.
    if (!this.accepted) return void stream.destroy();
    const isUnix = this.family === 'Unix';
    const socket = new NodeStreamSocket(this.resources, this.family, new SocketOptions(this.options));
    socket.stream = stream;
    socket.local = isUnix ? this.local : (stream.address() as AddressInfo);
    // Node cannot name a peer that has already reset the connection.
    socket.attach(
      stream,
      isUnix ? UNNAMED : { address: stream.remoteAddress ?? '0.0.0.0', port: stream.remotePort ?? 0 },
    );
    this.accepted.push(socket);
    this.notify();
  }

  private attach(stream: Socket, remote: Endpoint): void {
    this.remote = remote;
    this.input = new StreamInput(stream, descriptorOf(stream), () => this.notify());
    this.input.setWanted(this.isWatched);
    for (const option of this.options.chosen.keys()) attempt(() => this.applyOption(option));
    this.notify();
  }

  private applyOption(option: SocketOption): void {
    const { stream, options } = this;
    if (option === 'TCP_NODELAY') stream?.setNoDelay(options.get(option) !== 0);
    else if (option === 'SO_KEEPALIVE' || option === 'TCP_KEEPIDLE')
      stream?.setKeepAlive(options.get('SO_KEEPALIVE') !== 0, options.get('TCP_KEEPIDLE') * 1000);
  }

  /** Node removes a Unix socket's file as it closes, and Java does not, so a second link to it stands by. */
  private closeServer(): void {
    const { server } = this;
    if (!server) return;
    this.server = undefined;
    const path = this.family === 'Unix' && !IS_WINDOWS ? this.local?.address : undefined;
    const spare = `${path}.${process.pid}`;
    const isKept = path !== undefined && attempt(() => (fs.linkSync(path, spare), true));
    server.close();
    if (isKept) attempt(() => fs.renameSync(spare, path));
  }
}
