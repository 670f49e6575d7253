// A browser's `Response`, as the server would have sent it to Java.
import type { Fields } from './request-stream.ts';

type Bytes = Uint8Array<ArrayBuffer>;

export interface Reply {
  readonly status: number;
  readonly reason: string;
  readonly fields: Fields;
  readonly body?: AsyncIterable<Bytes>;
}

/** They tell of the browser's connection, and not of Java's. Browsers hide `set-cookie`, and other hosts of `fetch` do not. */
const DROPPED = ['connection', 'keep-alive', 'transfer-encoding', 'upgrade', 'set-cookie'];
/** How much of a body is read to learn its length, and for how many milliseconds. */
const [LOOK_AHEAD, PATIENCE] = [2 ** 20, 500];

export function latin1(text: string): Bytes {
  return Uint8Array.from(text, (unit) => unit.charCodeAt(0));
}

export function headOf(status: number, reason: string, fields: Fields): Bytes {
  return latin1(
    `HTTP/1.1 ${status} ${reason}\r\n${fields.map(([name, value]) => `${name}: ${value}\r\n`).join('')}\r\n`,
  );
}

/** A body, of which a part may be read before its head is sent. */
class Body {
  private readonly reader: ReadableStreamDefaultReader<Bytes>;
  private readonly ahead: Bytes[] = [];
  private pending: Promise<ReadableStreamReadResult<Bytes>> | undefined;

  constructor(stream: ReadableStream<Bytes>) {
    this.reader = stream.getReader();
  }

  /** Undefined if it is long, slow or broken. */
  async measure(): Promise<number | undefined> {
    let timer;
    const late = new Promise<undefined>((resolve) => (timer = setTimeout(resolve, PATIENCE)));
    try {
      for (let length = 0; length <= LOOK_AHEAD;) {
        const result = await Promise.race([(this.pending = this.reader.read()).catch(() => undefined), late]);
        if (!result || result.done) return result && length;
        this.pending = undefined;
        this.ahead.push(result.value);
        length += result.value.length;
      }
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Bytes> {
    yield* this.ahead.splice(0);
    for (let next = await (this.pending ?? this.reader.read()); !next.done; next = await this.reader.read())
      yield next.value;
  }
}

/**
 * The browser has decoded the body, but `Content-Length` is that of the encoded one. And CORS hides `Content-Encoding`,
 * so from another origin a length is passed on only if it has been measured.
 */
export async function replyOf(response: Response, method: string): Promise<Reply> {
  const { status, statusText: reason, headers } = response;
  const fieldsWithout = (...names: string[]): Fields => {
    const fields: Fields = [];
    headers.forEach((value, name) => DROPPED.includes(name) || names.includes(name) || fields.push([name, value]));
    return fields;
  };
  if (method === 'HEAD' || status === 304) return { status, reason, fields: fieldsWithout() };
  const fields = fieldsWithout('content-length', 'content-encoding');
  if (status === 204) return { status, reason, fields };
  if (!response.body) return { status, reason, fields: [...fields, ['content-length', '0']] };

  const body = new Body(response.body);
  const stated = headers.get('content-length') ?? '';
  const isTrue = response.type !== 'cors' && !headers.has('content-encoding');
  if (/^\d+$/.test(stated)) {
    const length = isTrue ? stated : Number(stated) <= LOOK_AHEAD ? await body.measure() : undefined;
    if (length !== undefined) fields.push(['content-length', String(length)]);
  }
  return { status, reason, fields, body };
}
