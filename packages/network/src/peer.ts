/** How many bytes may be on their way in one direction of a connection. */
export const WINDOW = 256 * 1024;

/** One end of a connection, as the other end sees it. */
export interface Peer {
  /** How many more bytes it wants. */
  readonly room: number;
  /** It keeps `bytes`. */
  receive(bytes: Uint8Array<ArrayBuffer>): void;
  /** No more bytes will come, but it may go on sending. */
  end(): void;
  /** The other end has taken that many of its bytes, and so has more room. */
  taken(count: number): void;
  /** The other end is gone. After a reset, what it has sent may be incomplete. */
  hangUp(isReset: boolean): void;
}
