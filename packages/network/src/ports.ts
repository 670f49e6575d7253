import { type Endpoint, SystemError } from '@tazza/natives';
import { WILDCARD } from './loopback.ts';

/** Linux's range. */
const [FIRST_EPHEMERAL, LAST_EPHEMERAL] = [32768, 60999];

interface Holder {
  readonly local: Endpoint | undefined;
  readonly isListening: boolean;
}

const overlaps = (a: string, b: string): boolean => a === b || a === WILDCARD || b === WILDCARD;

/** Which of a VM's sockets holds which port. */
export class Ports<Socket extends Holder> {
  private readonly holders = new Map<number, Socket[]>();
  private last = LAST_EPHEMERAL;

  /** Port 0 stands for any that is free. */
  take(socket: Socket, { address, port }: Endpoint): Endpoint {
    const chosen = port || this.free();
    const others = this.holders.get(chosen) ?? [];
    if (others.some(({ local }) => local && overlaps(local.address, address))) throw new SystemError('EADDRINUSE');
    this.holders.set(chosen, [...others, socket]);
    return { address, port: chosen };
  }

  release(socket: Socket, port: number): void {
    const rest = this.holders.get(port)?.filter((other) => other !== socket) ?? [];
    if (rest.length > 0) this.holders.set(port, rest);
    else this.holders.delete(port);
  }

  listenerAt(port: number, address = WILDCARD): Socket | undefined {
    return this.holders
      .get(port)
      ?.find(({ isListening, local }) => isListening && overlaps((local as Endpoint).address, address));
  }

  private free(): number {
    for (let tries = FIRST_EPHEMERAL; tries <= LAST_EPHEMERAL; tries++) {
      this.last = this.last === LAST_EPHEMERAL ? FIRST_EPHEMERAL : this.last + 1;
      if (!this.holders.has(this.last)) return this.last;
    }
    throw new SystemError('EADDRINUSE');
  }
}
