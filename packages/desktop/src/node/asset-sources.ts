/** By the name of each asset, the file of a dependency that it is. A name has no slash. */
export const ASSET_SOURCES: Readonly<Record<string, string>> = {
  'jpeg-turbo.wasm': '@cwasm/jpeg-turbo/jpeg-turbo.wasm',
  'lcms.wasm': 'lcms-wasm/dist/lcms.wasm',
  'lcms.LICENSE': 'lcms-wasm/LICENSE.md',
};
