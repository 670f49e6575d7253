import type { HostRule, NetworkPolicy, NetworkTarget } from '@tazza/embed/api';
import { JavaError } from '@tazza/loader';
import type { NetworkOptions } from './options.ts';
import { isLoopback } from './loopback.ts';

const OFF = 'Turn it on with createVm({ policy: { network: true } })';
const NO_RELAY =
  "Start `tazza relay --allow HOST:PORT`, and give its address: createVm({ policy: { network: { relay: 'ws://127.0.0.1:7878' } } })";

export function targetOf({ protocol, hostname, port }: URL): NetworkTarget {
  const isSecure = protocol === 'https:' || protocol === 'wss:';
  return {
    protocol: protocol.slice(0, -1) as NetworkTarget['protocol'],
    host: hostname,
    port: port === '' ? (isSecure ? 443 : 80) : Number(port),
  };
}

/** A socket cannot tell which of these two it was given. */
const canonical = (text: string): string => text.toLowerCase().replace(/^127\.0\.0\.1(?=:|$)/, 'localhost');

/** Only `true` is a yes. A function that fails has said no. */
async function holds(rule: HostRule, target: NetworkTarget): Promise<boolean> {
  if (typeof rule === 'boolean') return rule;
  const host = canonical(target.host);
  if (typeof rule !== 'function')
    return rule.some((entry) => [host, `${host}:${target.port}`].includes(canonical(entry)));
  try {
    return (await rule({ ...target })) === true;
  } catch (error) {
    console.error(error);
    return false;
  }
}

/** Whether the page's cookies could be meant for that host. With no list of public suffixes, it errs towards yes. */
function sharesSite(host: string, page: string): boolean {
  const siteOf = (name: string): string =>
    /^[\d.]+$/.test(name) ? name : name.replace(/\.$/, '').split('.').slice(-2).join('.');
  return siteOf(host) === siteOf(page);
}

/** What the embedder's policy lets Java reach. */
export class Access {
  readonly relay: string | undefined;
  readonly usesFetch: boolean;
  /** Why a socket cannot leave the VM, if there is no relay. */
  readonly whyNoSockets: string;
  /** Undefined where there is no page, or it has no origin. A worker from a blob has that of its page. */
  readonly page = URL.canParse(globalThis.origin) ? new URL(globalThis.origin) : undefined;
  private readonly policy: NetworkPolicy | undefined;
  private readonly whyOff: string;

  constructor({ policy, advice }: NetworkOptions) {
    this.policy = policy ? { ...(policy === true ? {} : policy) } : undefined;
    this.relay = this.policy?.relay;
    this.usesFetch = this.policy?.fetch !== false;
    this.whyOff = `the network is off. ${advice?.off ?? OFF}`;
    const noRelay = `in a browser, sockets and names need a relay. ${advice?.noRelay ?? NO_RELAY}`;
    this.whyNoSockets = this.policy ? noRelay : advice?.off ? this.whyOff : `the network is off, and ${noRelay}`;
  }

  /** The exception to throw, if Java may not reach it. */
  async refusalOf(target: NetworkTarget): Promise<JavaError | undefined> {
    if (this.policy && (await holds(this.policy.allow ?? true, target))) return undefined;
    const why = this.policy ? 'the program is not allowed to reach this host' : this.whyOff;
    const how = target.redirectedFrom ? `, to which ${target.redirectedFrom} has redirected` : '';
    // A program may be waiting for a server of its own to start.
    const type = isLoopback(target.host) ? 'ConnectException' : 'SocketException';
    return new JavaError(`java/net/${type}`, `${target.host}:${target.port}${how}: ${why}`);
  }

  sendsCookies(url: URL): Promise<boolean> {
    return holds(this.policy?.cookies ?? false, targetOf(url));
  }

  /** No browser can leave the cookies out of a WebSocket's handshake. */
  async wouldLeakCookies(url: URL): Promise<boolean> {
    return this.page !== undefined && sharesSite(url.hostname, this.page.hostname) && !(await this.sendsCookies(url));
  }

  /** Whether the browser may follow a redirect from there. It does so blindly, and with cookies if the request has them. */
  async trustsRedirects(url: URL, hasRedirected?: true): Promise<boolean> {
    const { allow = true, redirects } = this.policy ?? {};
    if (redirects === undefined) return allow === true && !(await this.sendsCookies(url));
    return holds(redirects, { ...targetOf(url), ...(hasRedirected && { hasRedirected }) });
  }
}
