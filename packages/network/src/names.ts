import { JavaError } from '@tazza/loader';
import type { Access } from './access.ts';
import { LOCALHOST, WILDCARD } from './loopback.ts';

/** 198.18.0.0/15, which RFC 2544 keeps off the Internet. */
const [FIRST_STAND_IN, STAND_INS] = [0xc6120001, 2 ** 17 - 2];

/** A page cannot look a name up. So a name gets an address that stands for it, and the relay is told the name. */
export class Names {
  /** The last that was not found for want of a relay. */
  refused: string | undefined;
  readonly access: Access;
  private readonly addresses = new Map([['localhost', LOCALHOST]]);
  private readonly names = new Map([[LOCALHOST, 'localhost']]);

  constructor(access: Access) {
    this.access = access;
  }

  lookUp(given: string): string[] {
    const name = given.toLowerCase();
    const known = this.addresses.get(name);
    if (known) return [known];
    if (!/^[\w.-]{1,253}$/.test(name) || name.endsWith('.invalid') || this.names.size > STAND_INS) return [];
    if (!this.access.relay) {
      this.refused = given;
      throw new JavaError('java/net/UnknownHostException', `${given}: ${this.access.whyNoSockets}`);
    }
    const address = [24, 16, 8, 0].map((shift) => ((FIRST_STAND_IN + this.names.size - 1) >>> shift) & 255).join('.');
    this.addresses.set(name, address);
    this.names.set(address, name);
    return [address];
  }

  nameOf(address: string): string | undefined {
    return this.names.get(address === WILDCARD ? LOCALHOST : address);
  }
}
