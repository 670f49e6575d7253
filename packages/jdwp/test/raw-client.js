import { once } from 'node:events';
import { connect } from 'node:net';

export const int = (value) => Buffer.from(Int32Array.of(value).buffer).reverse();
export const string = (text) => Buffer.concat([int(Buffer.byteLength(text)), Buffer.from(text)]);

/** The least of a debugger: it numbers commands, and matches replies. */
export class RawClient {
  events = [];
  #buffer = Buffer.alloc(0);
  #waiting = new Map();
  #lastId = 0;

  static async attach(port) {
    return new RawClient(connect(port, '127.0.0.1')).shakeHands();
  }

  constructor(socket) {
    this.socket = socket.setNoDelay().on('error', () => {});
    this.closed = new Promise((resolve) => socket.once('close', resolve));
  }

  async shakeHands() {
    this.socket.write('JDWP-Handshake');
    await once(this.socket, 'readable');
    if (String(this.socket.read(14)) !== 'JDWP-Handshake') throw new Error('the handshake was refused');
    this.socket.on('data', (bytes) => this.#receive(bytes));
    return this;
  }

  /** Resolves to `{ error, data }`. */
  send(commandSet, command, ...parts) {
    const data = Buffer.concat(parts.map((part) => Buffer.from(part)));
    const id = ++this.#lastId;
    this.socket.write(Buffer.concat([int(11 + data.length), int(id), Buffer.of(0, commandSet, command), data]));
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, resolve);
      this.closed.then(() => reject(new Error(`the connection closed during ${commandSet}.${command}`)));
    });
  }

  /** Resolves to the data of a command that must succeed. */
  async ask(...command) {
    const { error, data } = await this.send(...command);
    if (error !== 0) throw new Error(`${command[0]}.${command[1]} failed with ${error}`);
    return data;
  }

  async nextEvent() {
    while (this.events.length === 0) await once(this.socket, 'data');
    return this.events.shift();
  }

  #receive(bytes) {
    this.#buffer = Buffer.concat([this.#buffer, bytes]);
    while (this.#buffer.length >= 11 && this.#buffer.length >= this.#buffer.readInt32BE(0)) {
      const packet = this.#buffer.subarray(0, this.#buffer.readInt32BE(0));
      this.#buffer = this.#buffer.subarray(packet.length);
      const data = packet.subarray(11);
      if (packet[8] === 0) this.events.push(data);
      else this.#waiting.get(packet.readInt32BE(4))({ error: packet.readUInt16BE(9), data });
    }
  }
}
