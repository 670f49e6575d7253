import { BlobReader, Uint8ArrayWriter, ZipReader } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { MOST_FILES, TOO_MANY_FILES } from '../project/contents.ts';
import { Refusal } from '../project/refusal.ts';
import type { Entry } from './given.ts';

/** Nothing is inflated until it is read, and then to no more than the size that is listed. */
export async function listZip(zip: File): Promise<Entry[]> {
  // A path that leads outside is refused later, and alone.
  const options = { useWebWorkers: false, checkCrc32: true, filenameValidation: 'tolerant' } as const;
  const entries: Entry[] = [];
  try {
    for await (const entry of new ZipReader(new BlobReader(zip), options).getEntriesGenerator()) {
      if (entry.encrypted) throw new Refusal(`${zip.name} needs a password. Unpack it, and add the folder.`);
      const read = entry.directory ? undefined : (): Promise<Uint8Array> => entry.getData(new Uint8ArrayWriter());
      if (entries.push({ path: entry.filename, size: entry.uncompressedSize, read }) > 2 * MOST_FILES)
        throw new Refusal(TOO_MANY_FILES);
    }
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`${zip.name} is not a zip (${(error as Error).message}).`);
  }
  return entries;
}
