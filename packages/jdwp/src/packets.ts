import { Output } from './wire.ts';

export const HANDSHAKE = new TextEncoder().encode('JDWP-Handshake');
const HEADER_BYTES = 11;
const REPLY = 0x80;
/** Far more than the classes of any redefinition. */
export const LARGEST_PACKET = 64 * 2 ** 20;

/** The bytes are not JDWP, so there is no telling where the next packet would start. */
export class ProtocolError extends Error {
  override readonly name = 'ProtocolError';
}

export interface CommandPacket {
  readonly id: number;
  readonly commandSet: number;
  readonly command: number;
  readonly data: Uint8Array;
}

/** Cuts what a debugger sends into its handshake and its commands. */
export class PacketParser {
  private chunks: Uint8Array[] = [];
  private buffered = 0;
  private shaken = 0;
  /** Of the packet in hand, once that is known. */
  private length: number | undefined;

  get hasShakenHands(): boolean {
    return this.shaken === HANDSHAKE.length;
  }

  /** @throws ProtocolError if these bytes are not the rest of the handshake */
  add(bytes: Uint8Array): void {
    if (!(bytes instanceof Uint8Array)) throw new TypeError('bytes must be a Uint8Array');
    let at = 0;
    for (; at < bytes.length && !this.hasShakenHands; at++, this.shaken++) {
      if (bytes[at] !== HANDSHAKE[this.shaken]) throw new ProtocolError('handshake failed - expected JDWP-Handshake');
    }
    if (at < bytes.length) this.chunks.push(bytes.subarray(at));
    this.buffered += bytes.length - at;
  }

  /**
   * The next command, if all of it has come. Replies are skipped, since a VM asks nothing.
   * @throws ProtocolError if a length is impossible
   */
  next(): CommandPacket | undefined {
    for (;;) {
      if (this.length === undefined) {
        if (this.buffered < 4) return undefined;
        this.length = viewOf(this.take(4)).getUint32(0);
      }
      if (this.length < HEADER_BYTES || this.length > LARGEST_PACKET)
        throw new ProtocolError(`a packet cannot have ${this.length} bytes`);
      if (this.buffered < this.length - 4) return undefined;
      const rest = this.take(this.length - 4);
      this.length = undefined;
      if ((rest[4] & REPLY) === 0)
        return { id: viewOf(rest).getInt32(0), commandSet: rest[5], command: rest[6], data: rest.subarray(7) };
    }
  }

  private take(count: number): Uint8Array {
    const taken = new Uint8Array(count);
    let used = 0;
    for (let at = 0; at < count;) {
      const chunk = this.chunks[used];
      const size = Math.min(chunk.length, count - at);
      taken.set(chunk.subarray(0, size), at);
      at += size;
      if (size === chunk.length) used++;
      else this.chunks[used] = chunk.subarray(size);
    }
    this.chunks = this.chunks.slice(used);
    this.buffered -= count;
    return taken;
  }
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function replyPacket(id: number, errorCode: number, data: Uint8Array = new Uint8Array()): Uint8Array {
  const header = new Output().int(HEADER_BYTES + data.length).int(id);
  return header.byte(REPLY).short(errorCode).raw(data).finish();
}

export function commandPacket({ id, commandSet, command, data }: CommandPacket): Uint8Array {
  const header = new Output().int(HEADER_BYTES + data.length).int(id);
  return header.byte(0).byte(commandSet).byte(command).raw(data).finish();
}
