// `tazza relay`
import { parseArgs } from 'node:util';
import { DEFAULT_RELAY_PORT, startRelay } from './relay.ts';

const USAGE = `Usage: tazza relay --allow HOST:PORT [--allow HOST:PORT ...] [--origin ORIGIN ...] [--port PORT]

Lets Java in a page of this machine's browser open TCP connections.

  --allow HOST:PORT  a server that pages may reach. They can reach no other
  --origin ORIGIN    a site that may use the relay, such as https://example.com. The default is pages on localhost
  --port PORT        where the relay listens, on 127.0.0.1. The default is ${DEFAULT_RELAY_PORT}, and 0 is any that is free`;

const OPTIONS = {
  allow: { type: 'string', multiple: true },
  origin: { type: 'string', multiple: true },
  port: { type: 'string', default: String(DEFAULT_RELAY_PORT) },
  help: { type: 'boolean', short: 'h' },
} as const;

/** Runs until `signal` aborts or the process ends, and resolves to the exit status. */
export async function relayCommand(
  args: readonly string[],
  print: (stream: 'stdout' | 'stderr', line: string) => void,
  signal?: AbortSignal,
): Promise<number> {
  if (!Array.isArray(args) || typeof print !== 'function')
    throw new TypeError('expected the arguments, and a function that prints');
  try {
    const { allow, origin: origins, port, help } = parseArgs({ args, options: OPTIONS }).values;
    if (help) return (print('stdout', USAGE), 0);
    if (!allow) throw new TypeError('say what pages may reach, with --allow');
    const log = (line: string): void => print('stdout', line);
    const relay = await startRelay({ allow, origins, port: /^\d+$/.test(port) ? Number(port) : NaN, log });
    log(
      `Relaying at ${relay.url} to ${allow.join(', ')}, for pages ${origins ? `of ${origins.join(', ')}` : 'on localhost'}`,
    );
    if (!signal?.aborted) await new Promise((resolve) => signal?.addEventListener('abort', resolve));
    await relay.close();
    return 0;
  } catch (error) {
    const { message, syscall, code, port } = error as NodeJS.ErrnoException & { port?: number };
    if (error instanceof TypeError) print('stderr', `Error: ${message}\n${USAGE.split('\n')[0]}`);
    else if (syscall !== 'listen') throw error;
    else
      print(
        'stderr',
        `Error: ${code === 'EADDRINUSE' ? `port ${port} is in use` : message}. Choose another with --port`,
      );
    return 1;
  }
}
