import fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Manifest } from '../manifest.ts';

/** Adds files, by their names and paths, to a library's folder. Gives the `assets` of its `image.json`. */
export function packAssets(paths: ReadonlyMap<string, string>, folder: string): Manifest['assets'] {
  if (!(paths instanceof Map)) throw new TypeError('paths must be a Map from names to files');
  fs.mkdirSync(join(folder, 'assets'), { recursive: true });
  const entries = [...paths].map(([name, path]) => {
    const [file, bytes] = [`assets/${name}.bin`, fs.readFileSync(path)];
    const packed = gzipSync(bytes);
    fs.writeFileSync(join(folder, file), packed);
    return [name, { file, size: packed.length, isPacked: true, inflatedSize: bytes.length }];
  });
  return Object.fromEntries(entries) as Manifest['assets'];
}
