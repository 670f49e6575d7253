// The only part that every VM in a page has. It loads the rest when a program first needs that.
import type { NetworkPolicy } from '@tazza/embed/api';
import { JavaError } from '@tazza/loader';
import { delegateTo, type OwnClasses } from '@tazza/natives';
import { BrowserHost } from '@tazza/natives/browser';
import { type LibraryClass, libraryClass } from '@tazza/runtime';
import { loadNetwork } from './load.ts';
import type { PageNetwork } from './page-network.ts';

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

const LOOPBACK = {
  name: 'lo',
  index: 1,
  isLoopback: true,
  isPointToPoint: false,
  supportsMulticast: false,
  mtu: 65536,
  hardwareAddress: undefined,
  addresses: [{ address: '127.0.0.1', prefixLength: 8 }],
};

function refuse(what: string): never {
  throw new JavaError('java/net/SocketException', `${what} are not available in a browser`);
}

/** These few methods choose how HTTP travels. The JDK's own code does all the rest. */
function httpMethods(classesOf: (module: 'java.base' | 'java.net.http') => Promise<OwnClasses>): LibraryClass[] {
  const [base, http] = (['java.base', 'java.net.http'] as const).map((module) => () => classesOf(module));
  const [www, impl] = ['sun/net/www/', 'jdk/internal/net/http/'];
  const replace = (holder: string, key: string, source: typeof base, own: string, name: string): LibraryClass => {
    const descriptor = key.slice(key.indexOf('(') + 1);
    const blocks = delegateTo(source, own, `${name}(${key.startsWith('static ') ? '' : `L${holder};`}${descriptor}`);
    return libraryClass(holder, { [key]: { reason: 'in a page, HTTP goes by fetch', blocks } });
  };
  const place = 'Ljava/net/URL;Ljava/net/Proxy;';
  const newClient = (rest: string): string => `getNewHttpClient(${place}${rest})L${www}http/HttpClient;`;
  const openConnection = `openConnection(${place})Ljava/net/URLConnection;`;
  const version = 'version()Ljava/net/http/HttpClient$Version;';
  const newExchange = `static createHttp1Exchange(L${impl}Exchange;L${impl}HttpConnection;)Ljava/util/concurrent/CompletableFuture;`;
  return [
    replace(`${www}protocol/http/HttpURLConnection`, newClient('I'), base, `${www}http/FetchClient`, 'open'),
    replace(`${www}protocol/http/HttpURLConnection`, newClient('IZ'), base, `${www}http/FetchClient`, 'open'),
    replace(`${www}protocol/https/Handler`, openConnection, base, `${www}protocol/https/FetchDelegate`, 'open'),
    replace(`${impl}Exchange`, version, http, `${impl}FetchExchange`, 'versionOf'),
    replace(`${impl}ExchangeImpl`, newExchange, http, `${impl}FetchExchange`, 'open'),
  ];
}

/**
 * Gives a host the network of a page, unless its class has one of its own.
 * @returns the library methods that its VM must have before the usual ones
 */
export function attachNetwork(host: BrowserHost, options: NetworkOptions = {}): LibraryClass[] {
  if (!(host instanceof BrowserHost)) throw new TypeError('host must be a BrowserHost');
  if (typeof options !== 'object' || !options) throw new TypeError('the options must be an object such as { policy }');
  if (host.network !== BrowserHost.prototype.network) return [];
  let network: PageNetwork | undefined;
  const load = async (): Promise<PageNetwork> => {
    const loaded = await loadNetwork().catch(({ message }: Error) => {
      throw new JavaError('java/net/SocketException', `could not download Tazza's code for the network (${message})`);
    });
    return (network ??= new loaded.PageNetwork(options));
  };
  host.attachedNetwork = {
    prepare(vm) {
      if (!network) return load().then((loaded) => loaded.serve(vm));
      return void network.serve(vm);
    },
    streamSocket: (family) => (family === 'Unix' ? refuse('Unix sockets') : (network as PageNetwork).newSocket()),
    datagramSocket: () => refuse('UDP sockets'),
    hostName: () => 'localhost',
    lookUp: async (name) => (network as PageNetwork).names.lookUp(name),
    reverseLookUp: async (address) => (network as PageNetwork).names.nameOf(address),
    interfaces: () => [LOOPBACK],
    close: () => network?.close(),
  };
  return httpMethods(async (module) => (await load()).classesOf(module));
}
