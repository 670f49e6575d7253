import type { Endpoint, Family, Socket, SocketOption } from '../network.ts';
import type { Resources } from './resources.ts';
import { SocketDescriptor } from './socket-descriptor.ts';

/** What a socket of any type gets from its descriptor. */
export interface LinuxSocket {
  readonly family: Family;
  readonly resources: Resources;
  readonly descriptor: SocketDescriptor;
  readonly local: Endpoint | undefined;
  getOption(option: SocketOption): number;
  setOption(option: SocketOption, value: number): void;
  close(): void;
}

type Over<Kind> = abstract new (resources: Resources, fd: number, family: Family) => Kind & LinuxSocket;

/** A mixin, since the natives tell stream sockets from datagram sockets by their base classes. */
export function linuxSocket<Kind extends Socket>(kind: abstract new () => Kind): Over<Kind> {
  abstract class OverDescriptor extends (kind as abstract new () => Socket) implements LinuxSocket {
    readonly family: Family;
    readonly resources: Resources;
    readonly descriptor: SocketDescriptor;

    constructor(resources: Resources, fd: number, family: Family) {
      super();
      this.resources = resources;
      this.family = family;
      this.descriptor = new SocketDescriptor(resources, fd, family, () => this.notify());
      resources.open.add(this);
    }

    get local(): Endpoint | undefined {
      return this.descriptor.endpoint('getsockname');
    }

    override available(): number {
      return this.descriptor.linux.available(this.descriptor.fd);
    }

    override poll(): number {
      return this.descriptor.poll();
    }

    getOption(option: SocketOption): number {
      return this.descriptor.getOption(option);
    }

    setOption(option: SocketOption, value: number): void {
      this.descriptor.setOption(option, value);
    }

    override shareDescriptor(): number {
      return this.descriptor.fd;
    }

    close(): void {
      if (this.resources.open.delete(this)) this.descriptor.close();
    }

    protected override setWatched(isWatched: boolean): void {
      this.descriptor.setWatched(isWatched);
    }
  }
  return OverDescriptor as Over<Socket> as Over<Kind>;
}
