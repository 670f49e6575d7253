import { join, resolve } from 'node:path';
import { cacheFolder } from '@tazza/jdk-shim/node';
import type { Policy } from '../../api.ts';
import type { Grants } from './places.ts';

/** `SecureRandom` reads these, except on Windows. */
const DEVICES = process.platform === 'win32' ? [] : ['/dev/random', '/dev/urandom'];
/** The parts of the cache, from which later runs take code. */
const CACHED = ['code', 'vm', 'jdks', 'homes', 'web'];

/** The files that a VM under a policy may reach. `jdk` is the home of its class library. */
export function grantsOf({ read = [], write = [] }: Policy, classPath: readonly string[], jdk: string): Grants {
  const { env } = process;
  // A run with no home has another cache than this one.
  const caches = [env, { TMPDIR: env.TMPDIR }, {}].map(cacheFolder);
  return {
    read: [...read.map((path) => resolve(path)), ...classPath, ...DEVICES],
    write: write.map((path) => resolve(path)),
    jdk,
    sealed: caches.flatMap((cache) => CACHED.map((name) => join(cache, name))),
  };
}
