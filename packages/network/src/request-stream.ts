// Reads what Java sends to the gateway: a request of HTTP/1.1 (RFC 9112), and after an upgrade, frames (RFC 6455).
import type { JavaError } from '@tazza/loader';
import { ByteQueue, ioError } from '@tazza/natives';

type Bytes = Uint8Array<ArrayBuffer>;
export type Fields = [name: string, value: string][];

export interface RequestHead {
  readonly method: string;
  /** It starts with a slash. */
  readonly path: string;
  /** The names are in lower case. */
  readonly fields: Fields;
}

export interface Frame {
  readonly isFinal: boolean;
  readonly opcode: number;
  readonly payload: Bytes;
}

const LONGEST_HEAD = 2 ** 20;
/** Browsers send a body or a message only whole. */
export const LARGEST_BODY = 2 ** 29;
const LINE_FEED = 10;

export const valueOf = (fields: Fields, name: string): string | undefined => fields.find(([key]) => key === name)?.[1];

export function tooLarge(what: string): JavaError {
  return ioError(`in a browser, ${what} is held in memory and may have at most ${LARGEST_BODY / 2 ** 20} MiB`);
}

function malformed(what: string): JavaError {
  return ioError(`malformed HTTP request: ${what}`);
}

export class RequestStream {
  private readonly queue = new ByteQueue();
  private hasEnded = false;
  private wake: (() => void) | undefined;
  private readonly onWaiting: () => void;

  /** @param onWaiting is called when it needs more than it has */
  constructor(onWaiting: () => void) {
    this.onWaiting = onWaiting;
  }

  get size(): number {
    return this.queue.size;
  }

  push(bytes: Uint8Array): void {
    this.queue.push(bytes);
    this.wake?.();
  }

  end(): void {
    this.hasEnded = true;
    this.wake?.();
  }

  async head(): Promise<RequestHead> {
    const first = await this.line(LONGEST_HEAD);
    const [, method, path] = /^(\S+) (\/.*) HTTP\/1\.[01]$/s.exec(first) ?? [];
    if (!method) throw malformed(first.slice(0, 80));
    const fields: Fields = [];
    for (let left = LONGEST_HEAD, line; (line = await this.line(left)) !== ''; left -= line.length) {
      const [colon, last] = [line.indexOf(':'), fields.at(-1)];
      if (/^[ \t]/.test(line) && last) last[1] += ` ${line.trim()}`;
      else if (colon > 0) fields.push([line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim()]);
      // HttpURLConnection writes a header whose value is null so.
      else fields.push([line.toLowerCase(), '']);
    }
    // A URL may have characters that Java has not escaped.
    return {
      method,
      path: path.replace(/[\x80-\xff]/g, (unit) => `%${unit.charCodeAt(0).toString(16).toUpperCase()}`),
      fields,
    };
  }

  async body({ fields }: RequestHead): Promise<Bytes[]> {
    const parts: Bytes[] = [];
    let total = 0;
    const add = async (text: string, radix: number): Promise<number> => {
      const length = /^[\da-f]+$/i.test(text) ? parseInt(text, radix) : NaN;
      if (Number.isNaN(length)) throw malformed(`a length of ${text.slice(0, 20)}`);
      if ((total += length) > LARGEST_BODY) throw tooLarge("a request's body");
      if (length > 0) parts.push(await this.bytes(length));
      return length;
    };
    if (valueOf(fields, 'transfer-encoding') === undefined) await add(valueOf(fields, 'content-length') ?? '0', 10);
    else {
      for (let length = 1; length > 0; await this.line(LONGEST_HEAD))
        length = await add(await this.line(LONGEST_HEAD), 16);
    }
    return parts;
  }

  async frame(): Promise<Frame> {
    const [first, second] = await this.bytes(2);
    let length = second & 127;
    if (length >= 126) length = (await this.bytes(length === 126 ? 2 : 8)).reduce((sum, byte) => sum * 256 + byte, 0);
    if (length > LARGEST_BODY) throw tooLarge('a message');
    const mask = second & 128 ? await this.bytes(4) : new Uint8Array(4);
    const payload = await this.bytes(length);
    for (let i = 0; i < length; i++) payload[i] ^= mask[i & 3];
    return { isFinal: first >= 128, opcode: first & 15, payload };
  }

  async discard(): Promise<void> {
    const scratch = new Uint8Array(2 ** 16);
    while (!this.hasEnded) if (this.queue.take(scratch) === 0) await this.more();
  }

  private async bytes(length: number): Promise<Bytes> {
    const bytes = new Uint8Array(length);
    for (let done = 0; (done += this.queue.take(bytes.subarray(done))) < length;) await this.more();
    return bytes;
  }

  private async line(longest: number): Promise<string> {
    const byte = new Uint8Array(1);
    for (let text = ''; text.length <= longest; text += String.fromCharCode(byte[0])) {
      while (this.queue.take(byte) === 0) await this.more();
      if (byte[0] === LINE_FEED) return text.replace(/\r$/, '');
    }
    throw malformed('its head is too long');
  }

  private async more(): Promise<void> {
    if (this.hasEnded) throw malformed('it ends too soon');
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      this.onWaiting();
    });
    this.wake = undefined;
  }
}
