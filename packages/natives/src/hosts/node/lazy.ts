import { createRequire } from 'node:module';

interface Modules {
  koffi: typeof import('koffi');
  'node:child_process': typeof import('node:child_process');
  'node:dgram': typeof import('node:dgram');
  'node:dns': typeof import('node:dns');
  'node:net': typeof import('node:net');
  'node:stream': typeof import('node:stream');
  'node:tty': typeof import('node:tty');
  'node:worker_threads': typeof import('node:worker_threads');
}

/** Loads a module at its first use: most programs need none of these, and each costs milliseconds of start-up. */
export function load<Name extends keyof Modules>(name: Name): Modules[Name] {
  return createRequire(import.meta.url)(name) as Modules[Name];
}
