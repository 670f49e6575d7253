import { assetPaths } from '@tazza/desktop/assets';
import { builtInCollectors } from '@tazza/heap-gc';
import type { PackedJdk } from '@tazza/jdk-shim';
import { packAssets, recordStartUpData } from '@tazza/web-library/node';
import { browserParts } from '../browser/parts.ts';
import { demand } from '../check-arguments.ts';
import { defaultOptions } from '../options.ts';
import { createVm } from '../vm.ts';

/** `recordStartUpData` of `@tazza/web-library/node`, for this build of the VM. */
export async function writeStartUpData(home: string, packed: PackedJdk, folder: string): Promise<void> {
  demand(typeof home === 'string', 'home', 'the folder of a JDK');
  demand(packed?.files, 'packed', 'the contents of the image.json that packJdk() wrote');
  demand(typeof folder === 'string', 'folder', 'a path');
  const manifest = { ...packed, assets: packAssets(assetPaths(), folder) };
  return recordStartUpData(home, manifest, folder, async (library, host, { properties = {}, isDeterministic }) => {
    const options = { ...defaultOptions(), properties: new Map(Object.entries(properties)) };
    if (isDeterministic) options.flags.set('Deterministic', 'true');
    return createVm(browserParts(library, host, options, await builtInCollectors[options.collector]()));
  });
}
