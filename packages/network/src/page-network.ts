import { JavaError } from '@tazza/loader';
import type { Endpoint, OwnClasses } from '@tazza/natives';
import type { Runtime } from '@tazza/runtime';
import base from '../java/java.base.js';
import http from '../java/java.net.http.js';
import { Access } from './access.ts';
import { Fetcher } from './fetcher.ts';
import { Gateway } from './gateway.ts';
import { isLoopback } from './loopback.ts';
import { Names } from './names.ts';
import type { NetworkOptions } from './options.ts';
import { PageSocket, type Router } from './page-socket.ts';
import type { Peer } from './peer.ts';
import { Ports } from './ports.ts';
import { RelayLink } from './relay-link.ts';
import { GATEWAY, routeMethods, Routes } from './routes.ts';
import { explainingMethods } from './unknown-hosts.ts';

/** The network of one VM in a page. It decides where each connection leads. */
export class PageNetwork implements Router {
  readonly ports = new Ports<PageSocket>();
  readonly sockets = new Set<PageSocket>();
  readonly names: Names;
  private readonly access: Access;
  private readonly routes: Routes;
  private readonly fetcher: Fetcher;
  private isServing = false;

  constructor(options: NetworkOptions) {
    this.access = new Access(options);
    this.names = new Names(this.access);
    this.routes = new Routes(this.access, (port) => this.ports.listenerAt(port) !== undefined);
    this.fetcher = new Fetcher(this.access);
  }

  serve(vm: Runtime): void {
    if (!this.isServing) vm.natives.table.add(explainingMethods(this.names));
    this.isServing = true;
  }

  classesOf(module: 'java.base' | 'java.net.http'): OwnClasses {
    return { ...(module === 'java.base' ? base : http), natives: [routeMethods(this.routes)] };
  }

  newSocket(): PageSocket {
    return new PageSocket(this);
  }

  async connect(socket: PageSocket, { address, port }: Endpoint): Promise<Peer> {
    const route = address === GATEWAY ? this.routes.take(port) : undefined;
    if (route) return socket.established(new Gateway(socket, route, this.fetcher, this.access));
    const { relay } = this.access;
    if (isLoopback(address)) {
      const listener = this.ports.listenerAt(port, address);
      if (listener) return socket.established(listener.admit(socket, { address, port }));
    }
    const target = { protocol: 'tcp', host: this.names.nameOf(address) ?? address, port } as const;
    if (!relay) {
      const why = new JavaError('java/net/SocketException', `${target.host}:${port}: ${this.access.whyNoSockets}`);
      // The program may have meant a server of its own, and knows that failure by HotSpot's words.
      throw isLoopback(address) ? new JavaError('java/net/ConnectException', 'Connection refused', why) : why;
    }
    const refusal = await this.access.refusalOf(target);
    if (refusal) throw refusal;
    return new RelayLink(socket, relay, target);
  }

  close(): void {
    for (const socket of this.sockets) socket.close();
    this.fetcher.close();
  }
}
