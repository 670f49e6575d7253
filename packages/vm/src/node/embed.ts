import { existsSync } from 'node:fs';
import { delimiter, dirname, resolve } from 'node:path';
import { assetPaths } from '@tazza/desktop/assets';
import { loadDesktop, LOADS_AT_ONCE } from '@tazza/desktop/load';
import type { DisplayPort } from '@tazza/display';
import { checkOptions, type CreateVmOptions, embed, type JavaVm } from '@tazza/embed';
import { EmbeddedHost, grantsOf, metaspaceOf, nativeSizeOf } from '@tazza/embed/node';
import { cachedJavaHome, cacheFolder, findJdk, type TazzaCommand } from '@tazza/jdk-shim/node';
import { type Host, preloadZip } from '@tazza/natives';
import type { VmParts } from '../assemble.ts';
import { vmOptionsOf } from '../embedding-options.ts';
import { createVm as start, type Vm } from '../vm.ts';
import { startChildrenOnTazza } from './child-jvms.ts';
import { nodeDesktop } from './desktop.ts';
import { guardMappings } from './mapping-guard.ts';
import { bridgeOpener, importJni } from './native-code.ts';
import { partsOf } from './run-java.ts';
import { expandWildcard } from './wildcards.ts';

export * from '@tazza/embed/api';

function classPathOf({ classPath = [], host }: CreateVmOptions): string[] {
  if (host) return [classPath].flat();
  return [classPath].flat().flatMap((entry) => {
    const path = resolve(entry);
    const separator = delimiter === ':' ? 'colon' : 'semicolon';
    if (path.includes(delimiter))
      throw new TypeError(`${path} has a ${separator}: give a class path as an array of entries`);
    const jars = expandWildcard(path);
    if (!existsSync(jars ? dirname(path) : path)) throw new Error(`the class path entry ${path} does not exist`);
    return jars ?? path;
  });
}

/** C can do whatever the process can. The package is imported now, since a synchronous call may be the first to need it. */
async function nativeCodeOf({ policy, host }: CreateVmOptions, parts: VmParts): Promise<VmParts['nativeCode']> {
  if (policy || host) return `a VM with a ${policy ? 'policy' : 'host of its own'} runs no native code`;
  if (typeof parts.nativeCode === 'string') return parts.nativeCode;
  return bridgeOpener(parts.jdk, parts.options, await importJni());
}

/** A synchronous call may be the first to draw. Only a bundle can load the package then. */
async function desktopForAnyCall(): Promise<VmParts['desktop']> {
  if (LOADS_AT_ONCE) return nodeDesktop;
  const loaded = await loadDesktop();
  return { ...nodeDesktop, load: () => loaded };
}

/**
 * Starts a JVM inside this process.
 * @param buildId tells this build of the VM from others. Without it nothing is cached, and each start is slow.
 * @param tazza how to start the command. With it, a JVM that the program starts is Tazza.
 */
export async function createVm(options: CreateVmOptions = {}, buildId?: string, tazza?: TazzaCommand): Promise<JavaVm> {
  checkOptions(options, 'Node');
  const { policy, display, signal, fuel, libraries } = options;
  signal?.throwIfAborted();
  const isWindows = process.platform === 'win32' && !options.host;
  const classPath = classPathOf(options);
  const { env } = process;
  const jdk = findJdk({ explicit: options.jdk, env, from: import.meta.url });
  const forChildren = options.host || (policy && !policy.processes) ? undefined : tazza;
  if (forChildren) jdk.javaHome = cachedJavaHome(jdk, forChildren, env);
  const parts = await partsOf(
    {
      jdk,
      options: { ...vmOptionsOf(options, classPath, isWindows ? ';' : ':'), maxMetaspaceSize: metaspaceOf(options) },
      cacheFolder: cacheFolder(env),
      buildId,
    },
    isWindows,
  );
  const own = options.host ? undefined : new EmbeddedHost(options);
  const host = own ?? (options.host as Host);
  if (forChildren) startChildrenOnTazza(host, jdk, forChildren);
  let vm: Vm | undefined;
  try {
    const cacheFiles = host.files;
    // Before the start, since a property can make that run the program's code.
    if (policy)
      own?.confine(
        policy,
        grantsOf(policy, [...classPath, ...assetPaths().values(), ...(jdk.javaHome ? [jdk.javaHome] : [])], jdk.home),
      );
    // Agents alone need `openSource`, which reads files past the host.
    vm = await start({
      ...parts,
      host,
      cacheFiles,
      nativeSize: nativeSizeOf(options),
      openSource: undefined,
      desktop: await desktopForAnyCall(),
      display: display && (() => display as DisplayPort),
      nativeCode: await nativeCodeOf(options, parts),
    });
    guardMappings(vm.runtime, await importJni());
    // A synchronous call may be the first to read a jar.
    await preloadZip(vm.runtime);
    signal?.throwIfAborted();
    own?.keepAlive(false);
    return embed(vm, { fuel, signal, libraries, keepAlive: (isBusy) => own?.keepAlive(isBusy) });
  } catch (error) {
    await host.dispose();
    parts.release?.(vm?.runtime);
    throw error;
  }
}
