// How the JDK's HTTP clients tell the gateway what a connection to it stands for.
import { JavaError } from '@tazza/loader';
import { awaiting } from '@tazza/natives';
import { type LibraryClass, libraryClass } from '@tazza/runtime';
import { type Access, targetOf } from './access.ts';
import { isLoopback } from './loopback.ts';

/** In a range that is reserved. The port is the number of a route. */
export const GATEWAY = '240.0.0.1';
const PORTS = 65535;

/** Which redirects Java will follow: the names of `HttpClient.Redirect`, and what `HttpURLConnection` does. */
export type Redirects = 'NEVER' | 'SAME_SCHEME' | 'NORMAL' | 'ALWAYS';

/** One request's way out. */
export interface Route {
  /** Its scheme is `ws` or `wss` for a WebSocket. */
  readonly origin: URL;
  readonly redirects: Redirects;
  /** The same for a request and for those that follow its redirects. */
  readonly owner: number;
  /** For a WebSocket, the `Sec-WebSocket-Accept` that Java expects. */
  readonly accept: string | undefined;
  readonly refusal: Promise<JavaError | undefined>;
  /** Why there is no response. The gateway then makes one up, for Java to wake and ask. */
  failure?: JavaError;
  isTaken?: boolean;
}

export class Routes {
  private readonly access: Access;
  private readonly isListenedAt: (port: number) => boolean;
  private readonly routes = new Map<number, Route>();
  private last = 0;

  constructor(access: Access, isListenedAt: (port: number) => boolean) {
    this.access = access;
    this.isListenedAt = isListenedAt;
  }

  /** False where the JDK is to use a socket, as it does on HotSpot. */
  isFetched(origin: string): boolean {
    if (!this.access.usesFetch || !/^https?:/i.test(origin) || !URL.canParse(origin)) return false;
    const { host, port } = targetOf(new URL(origin));
    return !(isLoopback(host) && this.isListenedAt(port));
  }

  add(text: string, redirects: Redirects, owner: number, accept: string | undefined): number {
    if (!/^https?:/i.test(text) || !URL.canParse(text)) throw new JavaError('java/net/MalformedURLException', text);
    const origin = new URL(new URL(text).origin.replace(/^http/, accept === undefined ? 'http' : 'ws'));
    this.last = (this.last % PORTS) + 1;
    this.routes.set(this.last, { origin, redirects, owner, accept, refusal: this.access.refusalOf(targetOf(origin)) });
    return this.last;
  }

  at(port: number): Route | undefined {
    return this.routes.get(port);
  }

  /** A route serves one connection. */
  take(port: number): Route | undefined {
    const route = this.routes.get(port);
    return route && !route.isTaken ? Object.assign(route, { isTaken: true }) : undefined;
  }
}

export function routeMethods(routes: Routes): LibraryClass {
  return libraryClass(['sun/net/www/http/FetchClient', 'jdk/internal/net/http/FetchExchange'], {
    'static isFetched(Ljava/lang/String;)Z': {
      throws: ({ strings }, origin) => routes.isFetched(strings.read(origin)),
    },
    'static gateway()Ljava/lang/String;': { allocates: ({ strings }) => strings.create(GATEWAY) },
    'static route(Ljava/lang/String;Ljava/lang/String;ILjava/lang/String;)I': {
      throws: ({ strings }, origin, redirects, owner, accept) =>
        routes.add(strings.read(origin), strings.read(redirects) as Redirects, owner, strings.readOptional(accept)),
    },
    // Before connecting, so that no timeout runs while a person is asked.
    'static awaitPermission(I)V': {
      *blocks(_, port) {
        const refusal = yield* awaiting(Promise.resolve(routes.at(port)?.refusal));
        if (refusal) throw refusal;
      },
    },
    'static checkFailure(I)V': {
      throws(_, port) {
        const failure = routes.at(port)?.failure;
        if (failure) throw failure;
      },
    },
  });
}
