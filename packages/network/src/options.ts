import type { NetworkPolicy } from '@tazza/embed/api';

/** What a program is told to do about it when the network is off, and when there is no relay. */
export interface Advice {
  readonly off?: string;
  readonly noRelay?: string;
}

export interface NetworkOptions {
  /** Without it Java reaches only its own sockets. */
  readonly policy?: boolean | NetworkPolicy;
  readonly advice?: Advice;
}
