import { readFileSync } from 'node:fs';
import { assetPaths } from '@tazza/desktop/assets';
import type { DisplayPort, FromDisplay, ToDisplay } from '@tazza/display';
import { builtInCollectors } from '@tazza/heap-gc';
import type { PackedJdk } from '@tazza/jdk-shim';
import { bytesFile } from '@tazza/loader';
import { ASSET_FOLDER, type Library } from '@tazza/web-library';
import { packAssets, recordStartUpData } from '@tazza/web-library/node';
import { browserParts } from '../browser/parts.ts';
import { demand } from '../check-arguments.ts';
import { defaultOptions } from '../options.ts';
import { createVm } from '../vm.ts';

function withAssets(library: Library): Library {
  const files = new Map(library.files);
  for (const [name, path] of assetPaths()) files.set(`${ASSET_FOLDER}/${name}`, bytesFile(readFileSync(path)));
  return { ...library, files };
}

function unseenDisplay(): DisplayPort {
  const data: FromDisplay = { type: 'open', width: 1024, height: 768, scale: 1, titleHeight: 28, border: 1 };
  const port: DisplayPort = {
    onmessage: null,
    postMessage: (message) => (message as ToDisplay).type === 'hello' && port.onmessage?.({ data }),
  };
  return port;
}

/** `recordStartUpData` of `@tazza/web-library/node`, for this build of the VM. */
export async function writeStartUpData(home: string, packed: PackedJdk, folder: string): Promise<void> {
  demand(typeof home === 'string', 'home', 'the folder of a JDK');
  demand(packed?.files, 'packed', 'the contents of the image.json that packJdk() wrote');
  demand(typeof folder === 'string', 'folder', 'a path');
  const manifest = { ...packed, assets: packAssets(assetPaths(), folder) };
  return recordStartUpData(home, manifest, folder, async (library, host, settings) => {
    const { properties = {}, isDeterministic, hasDisplay } = settings;
    const options = { ...defaultOptions(), properties: new Map(Object.entries(properties)) };
    if (isDeterministic) options.flags.set('Deterministic', 'true');
    const given = hasDisplay ? withAssets(library) : library;
    const parts = browserParts(given, host, options, await builtInCollectors[options.collector]());
    return createVm({ ...parts, display: hasDisplay ? unseenDisplay : undefined });
  });
}
