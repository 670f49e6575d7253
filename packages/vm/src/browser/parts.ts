import { loadDesktop } from '@tazza/desktop/load';
import type { CollectorDefinition } from '@tazza/heap-gc';
import { JImage, VmError } from '@tazza/loader';
import type { BrowserHost } from '@tazza/natives/browser';
import { attachNetwork, type NetworkOptions } from '@tazza/network';
import { ASSET_FOLDER, type Library } from '@tazza/web-library';
import type { VmParts } from '../assemble.ts';
import { demand } from '../check-arguments.ts';
import type { VmOptions } from '../options.ts';

const JAVA_HOME = '/opt/jdk';
/** Phones refuse a large reservation. */
const NATIVE_SIZE = 256 * 2 ** 20;

function bootSourceOf(image: Library['image']): JImage {
  return new (class extends JImage {
    override find(className: string): ReturnType<JImage['find']> {
      if (/^(java\/awt|javax\/swing)\//.test(className)) image.expectDesktop?.();
      return super.find(className);
    }
  })(image);
}

/** Puts the library among the host's files, and gives what `createVm` of `@tazza/vm` takes. */
export function browserParts(
  library: Library,
  host: BrowserHost,
  options: VmOptions,
  collector: CollectorDefinition,
  network?: NetworkOptions,
): VmParts {
  demand(library?.image && library.files, 'library', 'what openLibrary() resolves to');
  demand(host?.files?.put, 'host', 'a BrowserHost');
  const { feature, runtimeVersion, image, files, cache } = library;
  for (const [path, source] of files) host.files.put(`${JAVA_HOME}/${path}`, source);
  host.files.put(`${JAVA_HOME}/lib/modules`, image);
  const readAsset = (name: string): Uint8Array => {
    const source = files.get(`${ASSET_FOLDER}/${name}`);
    if (!source)
      throw new VmError(`the class library has no ${name}, which Java 2D needs: it is for another version of Tazza`);
    return source.read(0, source.size);
  };
  return {
    options,
    // The cache belongs to this one library.
    jdk: { home: JAVA_HOME, feature, runtimeVersion, fingerprint: '' },
    bootSources: [bootSourceOf(image)],
    collector,
    host,
    cache,
    natives: attachNetwork(host, network),
    desktop: {
      load: loadDesktop,
      assets: { read: readAsset, pathOf: (name) => `${JAVA_HOME}/${ASSET_FOLDER}/${name}` },
    },
    nativeSize: NATIVE_SIZE,
  };
}
