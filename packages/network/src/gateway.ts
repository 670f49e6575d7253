// The JDK's clients speak HTTP/1.1 to this, so their timeouts, authenticators, publishers and subscribers work as ever.
import { JavaError } from '@tazza/loader';
import { ioError } from '@tazza/natives';
import type { Access } from './access.ts';
import type { Fetcher } from './fetcher.ts';
import { type Peer, WINDOW } from './peer.ts';
import { type Fields, RequestStream, valueOf } from './request-stream.ts';
import { headOf, latin1, type Reply } from './replies.ts';
import type { Route } from './routes.ts';
import { bridgeWebSocket } from './websocket-bridge.ts';

/** The far end of one connection, for one request. */
export class Gateway implements Peer {
  private readonly client: Peer;
  private readonly input: RequestStream;
  private readonly aborter = new AbortController();
  private onRoom: (() => void) | undefined;
  private hasReplied = false;

  constructor(client: Peer, route: Route, fetcher: Fetcher, access: Access) {
    this.client = client;
    this.input = new RequestStream(() => client.taken(0));
    this.serve(route, fetcher, access).then(
      () => client.end(),
      (error: Error) => this.fail(route, error),
    );
  }

  get room(): number {
    return WINDOW - this.input.size;
  }

  receive(bytes: Uint8Array): void {
    this.input.push(bytes);
  }

  end(): void {
    this.input.end();
  }

  taken(): void {
    this.onRoom?.();
  }

  hangUp(): void {
    this.aborter.abort();
    this.input.end();
    this.onRoom?.();
  }

  private async serve(route: Route, fetcher: Fetcher, access: Access): Promise<void> {
    const { client, input } = this;
    const { signal } = this.aborter;
    const head = await input.head();
    if (valueOf(head.fields, 'expect')) client.receive(latin1('HTTP/1.1 100 Continue\r\n\r\n'));
    const body = await input.body(head);
    const refusal = await route.refusal;
    if (refusal) throw refusal;
    signal.throwIfAborted();
    const url = new URL(route.origin.origin + head.path);
    if (route.accept === undefined) return this.pass(await fetcher.fetch({ ...head, url, body, route, signal }));
    const upgrade = (fields: Fields): void => {
      const always: Fields = [
        ['Upgrade', 'websocket'],
        ['Connection', 'Upgrade'],
        ['Sec-WebSocket-Accept', route.accept as string],
      ];
      this.reply(101, 'Switching Protocols', [...always, ...fields]);
    };
    return bridgeWebSocket({ url, fields: head.fields, input, client, upgrade, signal, access });
  }

  private async pass({ status, reason, fields, body }: Reply): Promise<void> {
    const { client } = this;
    const isChunked = body !== undefined && valueOf(fields, 'content-length') === undefined;
    const framing: Fields = isChunked ? [['transfer-encoding', 'chunked']] : [];
    this.reply(status, reason, [...fields, ...framing, ['connection', 'close']]);
    for await (const chunk of body ?? []) {
      if (chunk.length === 0) continue;
      if (isChunked) client.receive(latin1(`${chunk.length.toString(16)}\r\n`));
      client.receive(chunk);
      if (isChunked) client.receive(latin1('\r\n'));
      while (client.room <= 0 && !this.aborter.signal.aborted) await new Promise<void>((wake) => (this.onRoom = wake));
    }
    if (isChunked) client.receive(latin1('0\r\n\r\n'));
  }

  private reply(status: number, reason: string, fields: Fields): void {
    this.hasReplied = true;
    this.client.receive(headOf(status, reason, fields));
  }

  private async fail(route: Route, error: Error): Promise<void> {
    if (this.hasReplied) return this.client.hangUp(true);
    route.failure = error instanceof JavaError ? error : ioError(`${route.origin.host}: ${error.message}`);
    this.reply(502, 'Bad Gateway', [['content-length', '0']]);
    // Java reads no reply before it has written its whole request.
    await this.input.discard();
  }
}
