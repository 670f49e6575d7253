import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { cacheFolder, findJdk } from '@tazza/jdk-shim/node';
import { type Host, NativeLibraries, preloadZip } from '@tazza/natives';
import type { VmParts } from '../../assemble.ts';
import type { CreateVmOptions, JavaVm, Policy } from '../../embed/api.ts';
import { checkOptions } from '../../embed/check-options.ts';
import { embed } from '../../embed/embedded-vm.ts';
import { vmOptionsOf } from '../../embed/vm-options.ts';
import { createVm as start } from '../../vm.ts';
import { guardMappings } from '../mapping-guard.ts';
import { bridgeOpener, importJni } from '../native-code.ts';
import type { Grants } from '../policy/places.ts';
import { partsOf } from '../run-java.ts';
import { expandWildcard } from '../wildcards.ts';
import { DEFAULT_LIMITS, EmbeddedHost } from './embedded-host.ts';

/** `SecureRandom` reads these. */
const DEVICES = ['/dev/random', '/dev/urandom'];
/** The parts of the cache, from which later runs take code. */
const CACHED = ['code', 'vm', 'bundled', 'jdks', 'web'];
const MiB = 2 ** 20;

function classPathOf({ classPath = [], host }: CreateVmOptions): string[] {
  if (host) return [classPath].flat();
  return [classPath].flat().flatMap((entry) => {
    const path = resolve(entry);
    if (path.includes(':')) throw new TypeError(`${path} has a colon: give a class path as an array of entries`);
    const jars = expandWildcard(path);
    if (!existsSync(jars ? dirname(path) : path)) throw new Error(`the class path entry ${path} does not exist`);
    return jars ?? path;
  });
}

/** C can do whatever the process can. The package is imported now, since a synchronous call may be the first to need it. */
async function nativeCodeOf({ policy, host }: CreateVmOptions, parts: VmParts): Promise<VmParts['nativeCode']> {
  if (policy || host) return `a VM with a ${policy ? 'policy' : 'host of its own'} runs no native code`;
  return bridgeOpener(parts.jdk, parts.options, await importJni());
}

/** A limit on memory that is lower than the usual room for classes, stacks and direct buffers lowers that too. */
function nativeSizeOf({ policy }: CreateVmOptions): number | undefined {
  const limit = policy?.maxMemory ?? Infinity;
  return limit < 1024 * MiB ? Math.ceil(limit / MiB) * MiB : undefined;
}

/** The host's records of classes take more than the VM's own do. */
function metaspaceOf({ policy }: CreateVmOptions): number | undefined {
  return policy && Math.max((policy.maxMemory ?? DEFAULT_LIMITS.maxMemory) / 2, 64 * MiB);
}

function grantsOf({ read = [], write = [] }: Policy, classPath: readonly string[], jdk: string): Grants {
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

function closeSources({ bootSources }: VmParts): void {
  for (const source of bootSources) (source as { close?(): void }).close?.();
}

/**
 * Starts a JVM inside this process.
 * @param buildId tells this build of the VM from others. Without it nothing is cached, and each start is slow.
 */
export async function createVm(options: CreateVmOptions = {}, buildId?: string): Promise<JavaVm> {
  checkOptions(options, 'Node');
  const { policy, signal, fuel, libraries } = options;
  signal?.throwIfAborted();
  const classPath = classPathOf(options);
  const { env } = process;
  const jdk = findJdk({ explicit: options.jdk, env, from: import.meta.url });
  const parts = await partsOf({
    jdk,
    options: { ...vmOptionsOf(options, classPath), maxMetaspaceSize: metaspaceOf(options) },
    cacheFolder: cacheFolder(env),
    buildId,
  });
  const own = options.host ? undefined : new EmbeddedHost(options);
  const host = own ?? (options.host as Host);
  try {
    const cacheFiles = host.files;
    // Before the start, since a property can make that run the program's code.
    if (policy) own?.confine(policy, grantsOf(policy, classPath, jdk.home));
    // Agents alone need `openSource`, which reads files past the host.
    const vm = await start({
      ...parts,
      host,
      cacheFiles,
      nativeSize: nativeSizeOf(options),
      openSource: undefined,
      nativeCode: await nativeCodeOf(options, parts),
    });
    guardMappings(vm.runtime, await importJni());
    // A synchronous call may be the first to read a jar.
    await preloadZip(vm.runtime);
    signal?.throwIfAborted();
    own?.keepAlive(false);
    const onEnd = (): void => {
      vm.runtime.state(NativeLibraries).bridge?.dispose();
      closeSources(parts);
    };
    return embed(vm, { fuel, signal, libraries, keepAlive: (isBusy) => own?.keepAlive(isBusy), onEnd });
  } catch (error) {
    await host.dispose();
    closeSources(parts);
    throw error;
  }
}
