import type { DisplayPort } from '@tazza/display';
import { browserHostOf, checkOptions, type CreateVmOptions, embed, type JavaVm } from '@tazza/embed';
import { builtInCollectors, type CollectorDefinition, CollectorError } from '@tazza/heap-gc';
import { preloadZip } from '@tazza/natives';
import { type Library, openLibrary, provideClassPathEntry, urlOf } from '@tazza/web-library';
import { vmOptionsOf } from '../embedding-options.ts';
import { createVm as start } from '../vm.ts';
import { browserParts } from './parts.ts';

const NO_LIBRARY =
  "createVm does not know where the class library is: add the plug-in of 'tazza/vite' to Vite's configuration, " +
  'or serve the folder of @tazza/jdk-25 and give its URL as jdk';

function collectorNamed(name: string): Promise<CollectorDefinition> {
  if (Object.hasOwn(builtInCollectors, name)) return builtInCollectors[name]();
  const names = Object.keys(builtInCollectors).join(', ');
  throw new CollectorError(`unknown collector '${name}': in a browser, choose one of ${names}`);
}

async function libraryOf({ jdk, onProgress }: CreateVmOptions, ownLibrary: URL | undefined): Promise<Library> {
  const url = jdk === undefined || jdk === 'bundled' ? ownLibrary : urlOf(jdk);
  if (!url) throw new TypeError(NO_LIBRARY);
  const library = await openLibrary(url, { onProgress, isOwnBuild: url === ownLibrary });
  await library.preload(['start']);
  return library;
}

async function portOf(display: object): Promise<DisplayPort> {
  if (!('nodeType' in display)) return display as DisplayPort;
  return (await import('@tazza/display')).createDisplay(display as Element);
}

/**
 * Starts a JVM inside this page or worker.
 * @param ownLibrary is used unless `jdk` names another. It must come from this build of the VM.
 */
export async function createVm(options: CreateVmOptions = {}, ownLibrary?: URL | Library): Promise<JavaVm> {
  checkOptions(options, 'a browser');
  const { display, signal, fuel, libraries } = options;
  signal?.throwIfAborted();
  const host = browserHostOf(options);
  try {
    for (const [path, contents] of Object.entries(options.files ?? {})) host.files.put(path, contents);
    const [library, ...classPath] = await Promise.all([
      ownLibrary && 'image' in ownLibrary ? ownLibrary : libraryOf(options, ownLibrary),
      ...[options.classPath ?? []].flat().map((entry, index) => provideClassPathEntry(host, entry, index)),
    ]);
    const vmOptions = vmOptionsOf(options, classPath);
    const parts = browserParts(library, host, vmOptions, await collectorNamed(vmOptions.collector), {
      policy: options.policy?.network,
    });
    if (options.storage) await (await import('@tazza/natives/storage')).openStorage(host, options.storage, signal);
    const vm = await start({ ...parts, display: display && (() => portOf(display)) });
    // A synchronous call may be the first to read a jar.
    await preloadZip(vm.runtime);
    signal?.throwIfAborted();
    return embed(vm, { fuel, signal, libraries });
  } catch (error) {
    await host.dispose();
    throw error;
  }
}

/** Deletes a store that `storage` has named, with all its files. It rejects while a VM uses the store. */
export async function deleteStorage(name: string): Promise<void> {
  await (await import('@tazza/natives/storage')).deleteStorage(name);
}
