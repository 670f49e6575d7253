import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { checkJdk, expectArgument } from '../arguments.ts';
import { type PackedJdk, partFile } from '../packed-jdk.ts';
import type { Jdk } from '../properties.ts';
import { shippedFiles } from './shipped-files.ts';

/** Small enough to fetch for one class, large enough to compress well. */
const PART_SIZE = 2 ** 18;

/** Through links, because npm leaves those out of a package. */
function filesAt(home: string, path: string): string[] {
  const stats = fs.statSync(join(home, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  const names = fs.readdirSync(join(home, path)).sort();
  return names.flatMap((name) => filesAt(home, posix.join(path, name)));
}

/** Writes a JDK's class library and legal notices into a folder, as {@link PackedJdk} describes. */
export async function packJdk(jdk: Jdk, folder: string): Promise<void> {
  checkJdk(jdk);
  expectArgument(typeof folder === 'string', 'the path of a folder', folder);
  const { home, feature, runtimeVersion } = jdk;
  const read = (path: string): Buffer => fs.readFileSync(join(home, path));
  const write = (path: string, contents: Uint8Array | string): number => {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), contents);
    return contents.length;
  };
  const modules = read('lib/modules');
  const packing = Array.from({ length: Math.ceil(modules.length / PART_SIZE) }, async (_, index) =>
    write(partFile(index), await promisify(gzip)(modules.subarray(index * PART_SIZE, (index + 1) * PART_SIZE))),
  );
  const hash = createHash('sha256').update(modules);
  const parts = await Promise.all(packing);
  const files: Record<string, number> = {};
  for (const [path, contents] of shippedFiles(home)) {
    hash.update(path).update(contents);
    files[path] = write(`home/${path}`, contents);
  }
  for (const path of filesAt(home, 'legal')) write(path, read(path));
  const [sha256, size] = [hash.digest('hex'), modules.length];
  const image: PackedJdk = { format: 1, sha256, feature, runtimeVersion, size, partSize: PART_SIZE, parts, files };
  write('image.json', JSON.stringify(image));
}
