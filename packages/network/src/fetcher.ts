// Sends Java's requests with `fetch`, and makes up for what that hides: redirects, and why a request has failed.
import { JavaError } from '@tazza/loader';
import { ioError } from '@tazza/natives';
import { type Access, targetOf } from './access.ts';
import { type Reply, replyOf } from './replies.ts';
import { type Fields, type RequestHead, valueOf } from './request-stream.ts';
import type { Redirects, Route } from './routes.ts';

export interface Outgoing extends RequestHead {
  readonly url: URL;
  readonly body: Uint8Array<ArrayBuffer>[];
  readonly route: Route;
  /** Java has closed the connection. */
  readonly signal: AbortSignal;
}

/** The response at the end of a redirect, until Java has followed that. */
interface Held {
  readonly response: Response;
  readonly aborter: AbortController;
  readonly timer: ReturnType<typeof setTimeout>;
}

/** The browser writes these itself. */
const BROWSERS_OWN = /^(host|connection|keep-alive|content-length|transfer-encoding|expect|upgrade|accept-encoding)$/;
/** The JDK adds these unasked, and each would need the server's consent under CORS. */
const UNASKED = /^(user-agent: (.* )?Java[/-].*|(cache-control|pragma): no-cache)$/;
const HOLDING_TIME = 60_000;

/** Without those that the browser decides on. */
export function programsOwn(fields: Fields): Fields {
  return fields.filter(([name, value]) => !BROWSERS_OWN.test(name) && !UNASKED.test(`${name}: ${value}`));
}

function willFollow(redirects: Redirects, from: URL, to: URL): boolean {
  if (redirects === 'NEVER' || redirects === 'ALWAYS') return redirects === 'ALWAYS';
  return from.protocol === to.protocol || (redirects === 'NORMAL' && to.protocol === 'https:');
}

const isSafe = (method: string): boolean => method === 'GET' || method === 'HEAD';
/** A query may hold a secret, and messages get logged. */
const placeOf = ({ origin, pathname }: URL): string => origin + pathname;

export class Fetcher {
  private readonly access: Access;
  /** By the owner of the route, and the URL. */
  private readonly held = new Map<string, Held>();

  constructor(access: Access) {
    this.access = access;
  }

  async fetch(request: Outgoing): Promise<Reply> {
    const { method, url, route } = request;
    const held = this.release(`${route.owner} ${url.href}`);
    const aborter = held?.aborter ?? new AbortController();
    const abort = (): void => aborter.abort();
    request.signal.addEventListener('abort', abort);
    if (held) return replyOf(held.response, method);

    const response = await this.send({ ...request, signal: aborter.signal });
    if (!response.redirected) return replyOf(response, method);
    const last = new URL(response.url);
    const refusal =
      last.origin !== url.origin && (await this.access.refusalOf({ ...targetOf(last), redirectedFrom: url.host }));
    if (refusal) throw refusal;
    // Java is shown one redirect, straight to the end. The way there, and its status codes, are hidden.
    if (willFollow(route.redirects, url, last)) {
      request.signal.removeEventListener('abort', abort);
      const key = `${route.owner} ${last.href}`;
      this.held.set(key, {
        response,
        aborter,
        timer: setTimeout(() => this.release(key)?.aborter.abort(), HOLDING_TIME),
      });
    }
    const fields: Fields = [
      ['location', last.href],
      ['content-length', '0'],
    ];
    return isSafe(method) ? { status: 302, reason: 'Found', fields } : { status: 303, reason: 'See Other', fields };
  }

  close(): void {
    for (const key of this.held.keys()) this.release(key)?.aborter.abort();
  }

  private release(key: string): Held | undefined {
    const held = this.held.get(key);
    clearTimeout(held?.timer);
    this.held.delete(key);
    return held;
  }

  private async send(request: Outgoing): Promise<Response> {
    const { method, url, route } = request;
    // Following is the only way to learn where a redirect leads. For a safe method it does no harm.
    const wantsFollowing = route.redirects !== 'NEVER' || isSafe(method);
    const isTrusted = await this.access.trustsRedirects(url);
    const response = await this.sendOnce(request, wantsFollowing && isTrusted, isTrusted);
    if (response.type !== 'opaqueredirect') return response;

    const problem = `${placeOf(url)} has redirected the ${method} request, and the browser does not say where`;
    if (!wantsFollowing) throw ioError(`${problem}. It can only follow, if the program lets it`);
    if (!(await this.access.trustsRedirects(url, true)))
      throw ioError(`${problem}. That may be any host, and redirects from ${url.host} are not allowed`);
    if (!isSafe(method))
      throw ioError(`${problem}. It will follow the next one, but cannot send this one a second time`);
    return this.sendOnce(request, true, true);
  }

  private async sendOnce(request: Outgoing, follows: boolean, mayProbe: boolean): Promise<Response> {
    const { method, url, fields, body, signal } = request;
    if (valueOf(fields, 'cookie'))
      throw ioError(`${placeOf(url)}: a browser does not let a program send its own Cookie header`);
    const common = { cache: 'no-store', referrerPolicy: 'no-referrer', signal } as const;
    // Apart from `fetch`, since only this says what is wrong with a method or a header.
    const prepared = new Request(url, {
      ...common,
      method,
      headers: programsOwn(fields),
      body: body.length > 0 ? new Blob(body) : undefined,
      credentials: (await this.access.sendsCookies(url)) ? 'include' : 'omit',
      redirect: follows ? 'follow' : 'manual',
    });
    try {
      // The signal again: a request's own follows it only for as long as the request is not collected.
      return await fetch(prepared, common);
    } catch {
      signal.throwIfAborted();
      // A request that needs no CORS tells whether the server is there. It cannot be kept from following redirects.
      const probe = (): Promise<Response> =>
        fetch(url, { ...common, method: 'HEAD', mode: 'no-cors', credentials: 'omit' });
      throw this.explain(url, mayProbe ? await probe().then(Boolean, () => false) : undefined);
    }
  }

  /** @param isThere whether the server answers, if that is known */
  private explain(url: URL, isThere: boolean | undefined): JavaError {
    const { page } = this.access;
    const place = placeOf(url);
    const origin = page?.origin ?? "the page's origin";
    const cure = `the server must allow ${origin} in Access-Control-Allow-Origin, and the request's method and headers too`;
    const isOwn = url.origin === page?.origin;
    const isMixed = page?.protocol === 'https:' && url.protocol === 'http:';
    const down = `the browser could not connect${isMixed ? ', or bars a secure page from plain http' : ''}`;
    if (isThere === false || (isOwn && !isThere))
      return new JavaError('java/net/ConnectException', `${place}: ${down}`);
    if (isOwn) return ioError(`${place}: the connection broke, or CORS has refused a redirect to another origin`);
    if (isThere) return ioError(`${place}: refused by CORS, unless the connection broke: ${cure}`);
    return ioError(`${place}: refused by CORS, or ${down}. For CORS, ${cure}`);
  }
}
