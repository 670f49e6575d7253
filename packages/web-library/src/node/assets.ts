import fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { type Asset, FONT_HEADERS, type Manifest } from '../manifest.ts';

/** The tables that say what a font is called and which characters it has. */
const HEADER_TABLES = ['OS/2', 'cmap', 'head', 'maxp', 'name'];

/** Where a TrueType font has its directory and those tables. */
function headerRanges(font: Buffer): [position: number, length: number][] {
  const end = 12 + 16 * font.readUInt16BE(4);
  const ranges: [number, number][] = [[0, end]];
  for (let at = 12; at < end; at += 16) {
    const tag = font.toString('latin1', at, at + 4);
    if (HEADER_TABLES.includes(tag)) ranges.push([font.readUInt32BE(at + 8), font.readUInt32BE(at + 12)]);
  }
  return ranges;
}

/** Adds files, by their names and paths, to a library's folder. Gives the `assets` of its `image.json`. */
export function packAssets(paths: ReadonlyMap<string, string>, folder: string): Manifest['assets'] {
  if (!(paths instanceof Map)) throw new TypeError('paths must be a Map from names to files');
  fs.mkdirSync(join(folder, 'assets'), { recursive: true });
  const pack = (name: string, bytes: Buffer): Asset => {
    const [file, packed] = [`assets/${name}.bin`, gzipSync(bytes)];
    fs.writeFileSync(join(folder, file), packed);
    return { file, size: packed.length, isPacked: true, inflatedSize: bytes.length };
  };
  const assets: Record<string, Asset> = {};
  let headers = Buffer.alloc(0);
  for (const [name, path] of paths) {
    const bytes = fs.readFileSync(path);
    assets[name] = pack(name, bytes);
    if (!name.endsWith('.ttf')) continue;
    const excerpts = headerRanges(bytes).map(([position, length]) => {
      headers = Buffer.concat([headers, bytes.subarray(position, position + length)]);
      return [position, length, headers.length - length] as const;
    });
    assets[name] = { ...assets[name], excerpts };
  }
  if (headers.length > 0) assets[FONT_HEADERS] = pack(FONT_HEADERS, headers);
  return assets;
}
