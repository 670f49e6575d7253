import { FREE_FONTS } from '../fonts/catalog/free-fonts.ts';

/** By the name of each asset, the file of a dependency that it is. A name has no slash. */
export const ASSET_SOURCES: Readonly<Record<string, string>> = {
  'jpeg-turbo.wasm': '@cwasm/jpeg-turbo/jpeg-turbo.wasm',
  'lcms.wasm': 'lcms-wasm/dist/lcms.wasm',
  'lcms.LICENSE': 'lcms-wasm/LICENSE.md',
  'harfbuzz.wasm': 'harfbuzzjs/dist/harfbuzz.wasm',
  'harfbuzz.LICENSE': 'harfbuzzjs/LICENSE',
  'aglfn.json': 'aglfn/dist/aglfn.json',
  'aglfn.LICENSE': 'aglfn/LICENSE.md',
  'parse-xml.LICENSE': '@rgrove/parse-xml/LICENSE',
  'DejaVu.LICENSE': 'dejavu-fonts-ttf/LICENSE',
  ...Object.fromEntries(
    Object.values(FREE_FONTS)
      .flat()
      .map((name) => [name, `dejavu-fonts-ttf/ttf/${name}`]),
  ),
};
