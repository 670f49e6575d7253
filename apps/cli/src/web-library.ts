// Prepares the class library for browsers, in the cache folder.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { cacheEntries, cacheFolder, findJdk, makePrivateFolder, newPartialFolder, packJdk } from '@tazza/jdk-shim/node';
import { writeStartUpData } from '@tazza/vm/node';

export interface WebLibrary {
  /** Changes whenever a file does, so that browsers may keep them for ever. */
  name: string;
  /** A file is in the first of these that has it. */
  folders: string[];
}

const ENTRIES_KEPT = 8;

function hashOf(...values: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 16);
}

/** A folder of the cache. It is there whole or not at all. */
async function provide(cache: string, name: string, write: (folder: string) => Promise<void>): Promise<string> {
  const folder = join(cache, name);
  if (!fs.existsSync(folder)) {
    const scratch = newPartialFolder(cache);
    try {
      await write(scratch);
      fs.chmodSync(scratch, 0o755);
      // Another process may have finished first.
      if (!fs.existsSync(folder)) fs.renameSync(scratch, folder);
    } finally {
      fs.rmSync(scratch, { recursive: true, force: true });
    }
  }
  fs.utimesSync(folder, new Date(), new Date());
  return folder;
}

export async function provideWebLibrary(explicit: string | undefined): Promise<WebLibrary> {
  const { env } = process;
  const jdk = findJdk({ explicit, env, from: import.meta.url });
  const cache = join(cacheFolder(env), 'web');
  if (!makePrivateFolder(cache)) {
    throw new Error(
      `${cache} cannot be written, or other users can change it. TAZZA_CACHE_DIR can name another folder.`,
    );
  }
  const { size, mtimeMs } = fs.statSync(join(jdk.home, 'lib/modules'));
  const packed = await provide(cache, `jdk-2-${hashOf(jdk.home, size, mtimeMs)}`, (folder) => packJdk(jdk, folder));
  const image = JSON.parse(fs.readFileSync(join(packed, 'image.json'), 'utf8'));
  const startUp = await provide(cache, `start-${hashOf(image.sha256, TAZZA_BUILD_ID)}`, (folder) =>
    writeStartUpData(jdk.home, image, folder),
  );
  for (const { path } of cacheEntries(cache).slice(ENTRIES_KEPT)) fs.rmSync(path, { recursive: true, force: true });
  // Two recordings differ, so the name comes from the result.
  const name = `jdk-${hashOf(fs.readFileSync(join(startUp, 'image.json'), 'utf8'), TAZZA_BUILD_ID)}`;
  return { name, folders: [startUp, packed] };
}
