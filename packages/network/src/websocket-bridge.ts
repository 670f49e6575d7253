// Joins the frames of Java's WebSocket (RFC 6455) to the messages of the browser's.
import { JavaError } from '@tazza/loader';
import { ioError } from '@tazza/natives';
import type { Access } from './access.ts';
import { programsOwn } from './fetcher.ts';
import { type Peer, WINDOW } from './peer.ts';
import { type Fields, LARGEST_BODY, type RequestStream, tooLarge, valueOf } from './request-stream.ts';

export interface Handshake {
  readonly url: URL;
  readonly fields: Fields;
  readonly input: RequestStream;
  readonly client: Peer;
  /** Tells Java that the connection is open. */
  upgrade(fields: Fields): void;
  readonly signal: AbortSignal;
  readonly access: Access;
}

const Opcode = { Continuation: 0, Text: 1, Binary: 2, Close: 8, Ping: 9, Pong: 10 } as const;
const Status = { Normal: 1000, None: 1005, Abnormal: 1006 } as const;
/** A browser cannot be asked to stop receiving. */
const LARGEST_BACKLOG = 64 * 2 ** 20;
/** In milliseconds. No event says that the browser has sent what it holds. */
const DRAIN_POLL = 5;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

function sendFrame(client: Peer, opcode: number, payload: Uint8Array<ArrayBuffer>): void {
  const { length } = payload;
  const head = new DataView(new ArrayBuffer(length < 126 ? 2 : length < 2 ** 16 ? 4 : 10));
  head.setUint8(0, 128 | opcode);
  head.setUint8(1, length < 126 ? length : length < 2 ** 16 ? 126 : 127);
  if (head.byteLength === 4) head.setUint16(2, length);
  if (head.byteLength === 10) head.setUint32(6, length);
  client.receive(new Uint8Array(head.buffer));
  if (length > 0) client.receive(payload);
}

/** A page may send only the normal status, and those for applications. */
function closeWith(socket: WebSocket, payload: Uint8Array): void {
  if (payload.length < 2) return socket.close();
  const status = (payload[0] << 8) | payload[1];
  socket.close(status >= 3000 ? status : Status.Normal, decoder.decode(payload.subarray(2)));
}

function join(parts: readonly Uint8Array[], length: number): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(length);
  parts.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
  return whole;
}

async function sendMessages(socket: WebSocket, { input, client }: Handshake): Promise<void> {
  let [parts, length, isText]: [Uint8Array[], number, boolean] = [[], 0, false];
  for (;;) {
    const { opcode, payload, isFinal } = await input.frame();
    if (opcode === Opcode.Close) return closeWith(socket, payload);
    // A page cannot ping. The answer says only that the browser holds the connection to be open.
    if (opcode === Opcode.Ping && socket.readyState === WebSocket.OPEN) sendFrame(client, Opcode.Pong, payload);
    if (opcode > Opcode.Close) continue;
    if (opcode !== Opcode.Continuation) isText = opcode === Opcode.Text;
    if ((length += payload.length) > LARGEST_BODY) throw tooLarge('a message');
    parts.push(payload);
    if (!isFinal) continue;
    const message = join(parts, length);
    if (socket.readyState === WebSocket.OPEN) socket.send(isText ? decoder.decode(message) : message);
    [parts, length] = [[], 0];
    while (socket.bufferedAmount > WINDOW && socket.readyState === WebSocket.OPEN)
      await new Promise((resolve) => setTimeout(resolve, DRAIN_POLL));
  }
}

async function checkHandshake({ url, fields, access }: Handshake): Promise<void> {
  const [extra] = programsOwn(fields).find(([name]) => !name.startsWith('sec-websocket-')) ?? [];
  if (extra) throw ioError(`${url.origin}: a browser cannot send the header ${extra} when it opens a WebSocket`);
  if (!(await access.wouldLeakCookies(url))) return;
  const why = "a WebSocket to the page's own site would carry the page's cookies";
  throw new JavaError('java/net/SocketException', `${url.origin}: ${why}. Allow that with policy.network.cookies`);
}

/** Resolves when the browser's WebSocket has closed. */
export async function bridgeWebSocket(handshake: Handshake): Promise<void> {
  const { url, fields, client, signal } = handshake;
  await checkHandshake(handshake);
  signal.throwIfAborted();
  const socket = new WebSocket(url, valueOf(fields, 'sec-websocket-protocol')?.split(/, */));
  socket.binaryType = 'arraybuffer';
  await new Promise<void>((resolve, reject) => {
    const fail = (error: unknown): void => {
      socket.onmessage = socket.onclose = null;
      socket.close();
      reject(error);
    };
    let isOpen = false;
    // Once it is open, `sendMessages` ends it, after what Java has already written.
    signal.addEventListener('abort', () => isOpen || fail(signal.reason));
    socket.onopen = () => {
      isOpen = true;
      handshake.upgrade(socket.protocol ? [['Sec-WebSocket-Protocol', socket.protocol]] : []);
      sendMessages(socket, handshake).catch(fail);
    };
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (client.room < -LARGEST_BACKLOG) fail(ioError('the program does not keep up with its WebSocket'));
      else if (typeof data === 'string') sendFrame(client, Opcode.Text, encoder.encode(data));
      else sendFrame(client, Opcode.Binary, new Uint8Array(data));
    };
    // A close follows.
    socket.onerror = () => {};
    socket.onclose = ({ code, reason }) => {
      const why =
        'could not open the WebSocket: the server is not there or has refused, and the browser does not say which';
      if (!isOpen) return reject(new JavaError('java/net/ConnectException', `${url.origin}${url.pathname}: ${why}`));
      const payload = code === Status.None ? [] : [code >> 8, code & 255, ...encoder.encode(reason)];
      if (code !== Status.Abnormal) sendFrame(client, Opcode.Close, Uint8Array.from(payload));
      resolve();
    };
  });
}
