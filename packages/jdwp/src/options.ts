/** What follows `-agentlib:jdwp=`. */
export interface JdwpOptions {
  /** Whether the VM listens. Otherwise it connects to a debugger that does. */
  readonly server: boolean;
  readonly suspend: boolean;
  /** `*` is every interface. */
  readonly host: string;
  /** 0 for any that is free. */
  readonly port: number;
  /** How many milliseconds to wait for a debugger, or 0 for no limit. */
  readonly timeout: number;
  readonly quiet: boolean;
  /** Addresses and subnets from which a debugger may come. Undefined for all. */
  readonly allow: readonly string[] | undefined;
  readonly includeVirtualThreads: boolean;
}

/** The agent cannot start. The message is ready to print. */
export class JdwpStartError extends Error {
  override readonly name = 'JdwpStartError';
}

export const JDWP_HELP = `Usage: -agentlib:jdwp=transport=dt_socket[,NAME=VALUE]...

  server=y|n                 listen for a debugger, or connect to one (n)
  address=[HOST:]PORT        where; HOST is localhost unless given, and * is every interface
  suspend=y|n                wait for the debugger before the program starts (y)
  timeout=MILLISECONDS       give up waiting after that long
  allow=ADDRESS[+ADDRESS]    accept only these addresses or subnets
  quiet=y|n                  do not print the port (n)
  includevirtualthreads=y|n  list virtual threads with the others (n)`;

const SWITCHES = ['server', 'suspend', 'quiet', 'includevirtualthreads', 'strict', 'onuncaught', 'oncmd', 'mutf8'];
const OTHERS = ['transport', 'address', 'timeout', 'allow', 'launch', 'onthrow'];
const UNSUPPORTED = ['launch', 'onthrow', 'onuncaught', 'oncmd', 'mutf8'];

function parseAddress(address: string): { host: string; port: number } {
  const colon = address.lastIndexOf(':');
  const host = address.slice(0, Math.max(colon, 0)).replace(/^\[(.*)\]$/, '$1');
  const port = address.slice(colon + 1);
  if (!/^\d+$/.test(port) || Number(port) > 0xffff)
    throw new JdwpStartError('ERROR: transport error 103: invalid port number specified');
  return { host: host || 'localhost', port: Number(port) };
}

/** @throws JdwpStartError with HotSpot's words, where it has any */
export function parseJdwpOptions(text: string): JdwpOptions {
  if (typeof text !== 'string')
    throw new TypeError("the options must be a string, such as 'transport=dt_socket,server=y'");
  const refuse = (problem: string): never => {
    throw new JdwpStartError(`ERROR: JDWP ${problem}: -agentlib:jdwp=${text}`);
  };
  const given = new Map<string, string>();
  for (const option of text.split(',').filter(Boolean)) {
    const [, name = '', value = ''] = /^([^=]*)=(.*)$/s.exec(option) ?? [];
    const isValid = SWITCHES.includes(name) ? value === 'y' || value === 'n' : OTHERS.includes(name);
    if (!isValid || (name === 'timeout' && !/^\d+$/.test(value))) refuse('option syntax error');
    if (UNSUPPORTED.includes(name) && value !== 'n') refuse(`option ${name} is not supported by Tazza`);
    given.set(name, value);
  }
  const transport = given.get('transport') ?? refuse('no transport specified');
  if (transport !== 'dt_socket') throw new JdwpStartError(`ERROR: transport library not found: ${transport}`);
  const server = given.get('server') === 'y';
  const address = given.get('address');
  if (!server && !address) {
    const problem =
      "Non-server transport dt_socket must have a connection address specified through the 'address=' option";
    throw new JdwpStartError(`ERROR: JDWP ${problem}`);
  }
  const allow = given.get('allow');
  return {
    server,
    suspend: given.get('suspend') !== 'n',
    ...parseAddress(address || '0'),
    timeout: Number(given.get('timeout') ?? 0),
    quiet: given.get('quiet') === 'y',
    allow: allow === '*' ? undefined : allow?.split('+'),
    includeVirtualThreads: given.get('includevirtualthreads') === 'y',
  };
}
