// The class library as an npm package, which tools/jdk-package.js builds. Its image comes in compressed parts, and
// is put together in the cache once, so that from then on it is a JDK like any other.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { type PackedJdk, partFile } from '../packed-jdk.ts';
import { isPrivatePath, makePrivateFolder, newPartialFolder } from './cache-folder.ts';

export const BUNDLED_PACKAGE = '@tazza/jdk-25';

/** The folder of the package, as the module at the URL `from` would find it. */
export function findBundledPackage(from: string): string | undefined {
  try {
    return dirname(createRequire(from).resolve(`${BUNDLED_PACKAGE}/package.json`));
  } catch {
    return undefined;
  }
}

/** Returns the home of the JDK. */
export function unpackBundledJdk(folder: string, cache: string): string {
  const manifest = join(folder, 'image.json');
  const image = JSON.parse(fs.readFileSync(manifest, 'utf8')) as PackedJdk;
  const home = join(cache, 'bundled', image.sha256.slice(0, 16));
  const modules = join(home, 'lib/modules');
  const isWhole = (): boolean => isPrivatePath(modules) && fs.statSync(modules).size === image.size;
  if (isWhole()) return home;

  const { gunzipSync } = createRequire(manifest)('node:zlib') as typeof import('node:zlib');
  if (!makePrivateFolder(dirname(home))) throw new Error('it cannot be written, or other users can change it');
  const scratch = newPartialFolder(dirname(home));
  const append = (path: string, bytes: Uint8Array): void => {
    fs.mkdirSync(dirname(join(scratch, path)), { recursive: true, mode: 0o700 });
    fs.appendFileSync(join(scratch, path), bytes, { mode: 0o600 });
  };
  try {
    for (const path of Object.keys(image.files)) append(path, fs.readFileSync(join(folder, 'home', path)));
    for (const part of image.parts.keys()) {
      append('lib/modules', gunzipSync(fs.readFileSync(join(folder, partFile(part)))));
    }
    if (fs.existsSync(home) && !isWhole()) fs.rmSync(home, { recursive: true, force: true });
    fs.renameSync(scratch, home);
  } catch (error) {
    // Another process may have finished first.
    if (!isWhole()) throw error;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
  return home;
}
