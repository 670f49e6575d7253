import type { Runtime } from '@tazza/runtime';

/** The files that this package needs besides its code, by the names in `node/asset-sources.ts`. Neither call waits. */
export interface Assets {
  /** Its bytes, which must not be changed. A browser downloads them now, unless it has them. */
  read(name: string): Uint8Array;
  /** Where Java finds it among the host's files. */
  pathOf(name: string): string;
}

class ProvidedAssets {
  assets!: Assets;
}

export function provideAssets(vm: Runtime, assets: Assets): void {
  vm.state(ProvidedAssets).assets = assets;
}

export function assetsOf(vm: Runtime): Assets {
  return vm.state(ProvidedAssets).assets;
}
