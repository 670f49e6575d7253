import type { Socket } from 'node:dgram';
import { once } from 'node:events';
import {
  type Datagram,
  DatagramSocket,
  type Endpoint,
  type Family,
  type Membership,
  Ready,
  type SocketOption,
  SystemError,
} from '../index.ts';
import { load } from './lazy.ts';
import type { Resources } from './resources.ts';
import { SocketOptions } from './socket-options.ts';

/** Linux's default for the buffers of a datagram socket, as Java reports it. */
const BUFFER_BYTES = 106496;
/** What a waiting datagram counts for besides its bytes. */
const OVERHEAD = 256;

export class NodeDatagramSocket extends DatagramSocket {
  readonly family: Family;
  local: Endpoint | undefined;
  remote: Endpoint | undefined;
  private readonly resources: Resources;
  private readonly options = new SocketOptions();
  private socket: Socket | undefined;
  private boundTo: Endpoint | undefined;
  private readonly arrived: Datagram[] = [];
  private arrivedBytes = 0;
  private error: Error | undefined;
  /** What must be done again to each new socket of Node, by a name for what it sets. */
  private readonly settings = new Map<string, (socket: Socket) => void>();

  constructor(resources: Resources, family: Family) {
    super();
    this.resources = resources;
    this.family = family;
    resources.open.add(this);
  }

  async bind({ address, port }: Endpoint): Promise<void> {
    if (this.socket) throw new SystemError('EINVAL');
    const socket = load('node:dgram').createSocket({
      type: this.family === 'IPv6' ? 'udp6' : 'udp4',
      reuseAddr: this.options.get('SO_REUSEADDR') !== 0 || this.options.get('SO_REUSEPORT') !== 0,
    });
    this.socket = socket.bind({ address: this.spell(address), port, exclusive: true });
    await once(socket, 'listening').catch((error) => {
      this.release();
      throw error;
    });
    socket.on('message', (bytes, from) => this.keep({ bytes, from }));
    socket.on('error', (error) => ((this.error = error), this.notify()));
    this.local = this.boundTo = socket.address();
    for (const apply of this.settings.values()) apply(socket);
  }

  async connect(endpoint: Endpoint | undefined): Promise<void> {
    // Disconnecting would give up a port that the system chose, so the socket is bound anew.
    if (this.remote) {
      this.remote = undefined;
      // Deno gives up the port only later.
      const closed = once(this.socket as Socket, 'close');
      this.release();
      await closed;
      if (!this.resources.open.has(this)) throw new SystemError('EBADF');
      await this.bind(this.boundTo as Endpoint);
    }
    if (!endpoint) return;
    const socket = await this.bound();
    socket.connect(endpoint.port, this.spell(endpoint.address));
    await once(socket, 'connect').finally(() => (this.error = undefined));
    this.remote = endpoint;
    this.local = socket.address();
  }

  receive(): Datagram | undefined {
    this.throwPending();
    const datagram = this.arrived.shift();
    if (datagram) this.arrivedBytes -= datagram.bytes.length + OVERHEAD;
    return datagram;
  }

  async send(bytes: Uint8Array, to: Endpoint | undefined): Promise<void> {
    const copy = Buffer.from(bytes);
    this.throwPending();
    if (!this.remote && !to) throw new SystemError('EDESTADDRREQ');
    const socket = this.socket ?? (await this.bound());
    await new Promise<void>((resolve, reject) => {
      const done = (error?: Error | null): void => {
        socket.off('close', done);
        if (error) reject(error);
        else resolve();
      };
      // Closing may drop the callback of a send.
      socket.once('close', done);
      if (this.remote || !to) socket.send(copy, done);
      else socket.send(copy, to.port, this.spell(to.address), done);
    });
  }

  override available(): number {
    return this.arrived[0]?.bytes.length ?? 0;
  }

  override poll(): number {
    return Ready.Out | (this.arrived.length > 0 ? Ready.In : 0) | (this.error ? Ready.Error : 0);
  }

  getOption(option: SocketOption): number {
    const isBuffer = option === 'SO_SNDBUF' || option === 'SO_RCVBUF';
    return isBuffer ? (this.options.chosen.get(option) ?? BUFFER_BYTES) : this.options.get(option);
  }

  setOption(option: SocketOption, value: number): void {
    this.options.chosen.set(option, value);
    this.configure(option, (socket) => {
      if (option === 'SO_BROADCAST') socket.setBroadcast(value !== 0);
      else if (option === 'SO_SNDBUF') socket.setSendBufferSize(Math.max(value, 1));
      else if (option === 'SO_RCVBUF') socket.setRecvBufferSize(Math.max(value, 1));
      else if (option === 'IP_MULTICAST_TTL') socket.setMulticastTTL(value);
      else if (option === 'IP_MULTICAST_LOOP') socket.setMulticastLoopback(value !== 0);
    });
  }

  setMembership({ group, on, source }: Membership, isMember: boolean): void {
    const name = `${group} ${on} ${source}`;
    if (isMember) {
      this.configure(name, (socket) =>
        source ? socket.addSourceSpecificMembership(source, group, on) : socket.addMembership(group, on),
      );
    } else if (this.settings.delete(name)) {
      if (source) this.socket?.dropSourceSpecificMembership(source, group, on);
      else this.socket?.dropMembership(group, on);
    }
  }

  setMulticastInterface(on: string): void {
    this.configure('interface', (socket) => socket.setMulticastInterface(on));
  }

  close(): void {
    if (this.resources.open.delete(this)) this.release();
  }

  private configure(name: string, apply: (socket: Socket) => void): void {
    if (this.socket && this.local) apply(this.socket);
    this.settings.set(name, apply);
  }

  private async bound(): Promise<Socket> {
    if (!this.resources.open.has(this)) throw new SystemError('EBADF');
    if (!this.socket) await this.bind({ address: this.family === 'IPv6' ? '::' : '0.0.0.0', port: 0 });
    return this.socket as Socket;
  }

  private spell(address: string): string {
    return this.family === 'IPv6' && !address.includes(':') ? `::ffff:${address}` : address;
  }

  /** Like the system, this drops what does not fit in the receive buffer. */
  private keep(datagram: Datagram): void {
    if (this.arrivedBytes > 2 * this.getOption('SO_RCVBUF')) return;
    this.arrived.push(datagram);
    this.arrivedBytes += datagram.bytes.length + OVERHEAD;
    this.notify();
  }

  private throwPending(): void {
    const { error } = this;
    this.error = undefined;
    if (error) throw error;
  }

  private release(): void {
    this.socket?.close();
    this.socket = this.local = undefined;
  }
}
