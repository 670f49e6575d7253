import { once } from 'node:events';
import { createRequire } from 'node:module';
import type { AddressInfo, BlockList, Server, Socket } from 'node:net';
import type { JdwpAgent } from '../agent.ts';
import { type JdwpOptions, JdwpStartError } from '../options.ts';
import { HANDSHAKE, PacketParser, ProtocolError } from '../packets.ts';
import type { Attachment } from '../target.ts';

export interface Console {
  /** Prints a line on standard output. */
  print(line: string): void;
  warn(line: string): void;
}

/** How long a debugger has to take the last packets, in milliseconds. */
const LINGER = 2000;
/** After this much silence the system asks if the debugger's machine is still there. */
const IDLE = 30_000;
const LONGEST_TIMER = 2 ** 31 - 1;

const SYSTEM_ERRORS: Readonly<Record<string, string | undefined>> = {
  EACCES: 'Permission denied',
  EADDRINUSE: 'Address already in use',
  EADDRNOTAVAIL: 'Cannot assign requested address',
  ECONNREFUSED: 'Connection refused',
  ENOTFOUND: 'Name or service not known',
};

function failure(action: string, error: unknown): JdwpStartError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new JdwpStartError(`ERROR: transport error 202: ${action} failed: ${SYSTEM_ERRORS[code] ?? message}`);
}

/** Node's network modules take milliseconds to load, which a run without a debugger must not pay. */
function net(): typeof import('node:net') {
  return createRequire(import.meta.url)('node:net') as typeof import('node:net');
}

function allowList(entries: readonly string[]): BlockList {
  const list = new (net().BlockList)();
  for (const entry of entries) {
    const [address, prefix] = entry.split('/');
    const family = net().isIPv6(address) ? 'ipv6' : 'ipv4';
    try {
      if (prefix === undefined) list.addAddress(address, family);
      else list.addSubnet(address, prefix === '' ? NaN : Number(prefix), family);
    } catch {
      throw new JdwpStartError(`ERROR: transport error 103: invalid IP address in allow option: '${entry}'`);
    }
  }
  return list;
}

/** `dt_socket`: JDWP over TCP. */
export class SocketTransport {
  private readonly agent: JdwpAgent;
  private readonly options: JdwpOptions;
  private readonly console: Console;
  private readonly sockets = new Set<Socket>();
  private server: Server | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** While the program waits for its first debugger. */
  private waiting: { resolve(): void; reject(error: Error): void } | undefined;

  constructor(agent: JdwpAgent, options: JdwpOptions, console: Console) {
    if (typeof agent?.attach !== 'function') throw new TypeError('agent must be a JdwpAgent');
    if (typeof options?.host !== 'string' || !Number.isInteger(options.port))
      throw new TypeError('options must be what parseJdwpOptions gives');
    if (typeof console?.print !== 'function' || typeof console.warn !== 'function')
      throw new TypeError('console must be an object with the functions print and warn');
    this.agent = agent;
    this.options = options;
    this.console = console;
  }

  /** The agent property by which a debugger attaches by process id. It is empty unless one could attach now. */
  get listenerAddress(): string {
    const address = this.server?.address() as AddressInfo | null | undefined;
    return address && !this.agent.isAttached ? `dt_socket:${address.port}` : '';
  }

  /**
   * Listens or connects. Resolves when the program may be launched, which must be done at once.
   * @throws JdwpStartError
   */
  async start(): Promise<void> {
    const { server, suspend, timeout } = this.options;
    if (server) await this.listen();
    if (server && !suspend) return;
    await new Promise<void>((resolve, reject) => {
      this.waiting = { resolve, reject };
      const timedOut = new JdwpStartError('ERROR: transport error 203: timed out waiting for connection');
      if (timeout > 0) this.timer = setTimeout(reject, Math.min(timeout, LONGEST_TIMER), timedOut);
      if (!server) this.connect();
    });
  }

  /** Tells the debugger that the VM has halted, and lets go of every socket. */
  async close(): Promise<void> {
    clearTimeout(this.timer);
    this.server?.close();
    this.server = undefined;
    await this.agent.reportDeath();
    await Promise.all(Array.from(this.sockets, (socket) => this.hangUp(socket)));
  }

  private async listen(): Promise<void> {
    const { host, port, allow } = this.options;
    const allowed = allow && allowList(allow);
    const server = (this.server = net().createServer((socket) => {
      const { remoteAddress = '', remoteFamily } = socket;
      if (allowed?.check(remoteAddress, remoteFamily === 'IPv6' ? 'ipv6' : 'ipv4') !== false) return this.serve(socket);
      this.console.warn(`Debugger failed to attach: ERROR: Peer not allowed to connect: ${remoteAddress}`);
      socket.destroy();
    }));
    // With no host, Node listens on every interface.
    server.listen({ port, host: host === '*' ? undefined : host === 'localhost' ? '127.0.0.1' : host });
    await once(server, 'listening').catch((error: unknown) => Promise.reject(failure('bind', error)));
    server.on('error', (error) => this.console.warn(failure('accept', error).message));
    this.announce();
  }

  private connect(): void {
    const { host, port } = this.options;
    const socket = net().connect({ host, port, autoSelectFamily: true });
    socket.once('error', (error) => this.waiting?.reject(failure('connect', error)));
    this.serve(socket);
  }

  private announce(): void {
    const address = this.server?.address() as AddressInfo | undefined;
    if (address && !this.options.quiet)
      this.console.print(`Listening for transport dt_socket at address: ${address.port}`);
  }

  /** Whoever first completes the handshake is the debugger, so a silent connection keeps nobody out. */
  private serve(socket: Socket): void {
    const parser = new PacketParser();
    let session: Attachment | undefined;
    let problem = 'handshake failed - connection prematurely closed';
    this.sockets.add(socket.setNoDelay());
    // Asked for any earlier, a system that lacks the option fails the connection.
    const keepAlive = (): void => void socket.setKeepAlive(true, IDLE);
    if (socket.connecting) socket.once('connect', keepAlive);
    else keepAlive();
    socket.on('error', () => socket.destroy());
    socket.on('drain', () => (socket.resume(), session?.drained()));
    socket.on('close', () => {
      this.sockets.delete(socket);
      if (session) return session.end();
      if (this.server) this.console.warn(`Debugger failed to attach: ${problem}`);
      else this.waiting?.reject(new JdwpStartError(`ERROR: transport error 202: ${problem}`));
    });
    socket.on('data', (bytes: Uint8Array) => {
      try {
        parser.add(bytes);
        if (parser.hasShakenHands) session ??= this.attach(socket);
        for (let packet; (packet = parser.next());) session?.receive(packet);
        if (socket.writableNeedDrain) socket.pause();
      } catch (error) {
        if (!(error instanceof ProtocolError)) throw error;
        problem = error.message;
        if (session) this.console.warn(`ERROR: transport error 202: ${problem}`);
        socket.destroy();
      }
    });
  }

  private attach(socket: Socket): Attachment {
    if (this.agent.isAttached) throw new ProtocolError('another debugger is attached');
    socket.write(HANDSHAKE);
    const session = this.agent.attach({
      send: (packet) => socket.write(packet),
      close: () => (void this.hangUp(socket), this.announce()),
    });
    clearTimeout(this.timer);
    if (this.waiting) this.agent.reportStart(this.options.suspend);
    this.waiting?.resolve();
    this.waiting = undefined;
    return session;
  }

  private hangUp(socket: Socket): Promise<void> {
    if (!this.sockets.has(socket)) return Promise.resolve();
    const timer = setTimeout(() => socket.destroy(), LINGER);
    socket.resume().end();
    return new Promise((resolve) => socket.once('close', () => resolve(clearTimeout(timer))));
  }
}
