// The only part that every VM in a page has. It loads the rest when a program first needs that.
import { JavaError } from '@tazza/loader';
import {
  delegateTo,
  type Family,
  type Network,
  type NetworkInterface,
  type OwnClasses,
  type StreamSocket,
} from '@tazza/natives';
import { BrowserHost } from '@tazza/natives/browser';
import { type LibraryClass, libraryClass, type Runtime } from '@tazza/runtime';
import { loadNetwork } from './load.ts';
import type { NetworkOptions } from './options.ts';
import type { PageNetwork } from './page-network.ts';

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

/** Stands for the network until a program needs it. */
class LazyNetwork implements Network {
  private readonly options: NetworkOptions;
  /** Defined by the time that a socket or a name is asked for. */
  private loaded!: PageNetwork;

  constructor(options: NetworkOptions) {
    this.options = options;
  }

  async load(): Promise<PageNetwork> {
    const { PageNetwork } = await loadNetwork().catch(({ message }: Error) => {
      throw new JavaError('java/net/SocketException', `could not download Tazza's code for the network (${message})`);
    });
    return (this.loaded ??= new PageNetwork(this.options));
  }

  prepare(vm: Runtime): Promise<void> | undefined {
    return this.loaded ? void this.loaded.serve(vm) : this.load().then((loaded) => loaded.serve(vm));
  }

  streamSocket(family: Family): StreamSocket {
    return family === 'Unix' ? refuse('Unix sockets') : this.loaded.newSocket();
  }

  datagramSocket(): never {
    return refuse('UDP sockets');
  }

  hostName(): string {
    return 'localhost';
  }

  async lookUp(name: string): Promise<string[]> {
    return this.loaded.names.lookUp(name);
  }

  async reverseLookUp(address: string): Promise<string | undefined> {
    return this.loaded.names.nameOf(address);
  }

  interfaces(): NetworkInterface[] {
    return [LOOPBACK];
  }

  close(): void {
    this.loaded?.close();
  }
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
  const network = (host.attachedNetwork = new LazyNetwork(options));
  return httpMethods(async (module) => (await network.load()).classesOf(module));
}
