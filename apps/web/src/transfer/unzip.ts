import { type FileEntry, Uint8ArrayReader, ZipReader } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { inflateSync } from 'fflate';
import { formatSize, LARGEST_PROJECT, MOST_FILES, TOO_MANY_FILES } from '../project/contents.ts';
import { Refusal } from '../project/refusal.ts';
import type { Entry } from './given.ts';

/** A zip may hold much that is left out, such as a repository's history. */
const LARGEST_ZIP = 2 * LARGEST_PROJECT;
/** APPNOTE 4.3.7 and 4.4.5 */
const LocalHeader = { nameLength: 26, extraLength: 28, SIZE: 30 };
const [STORED, DEFLATED] = [0, 8];

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** zip.js would set up several streams for each entry, which takes milliseconds. */
function dataOf(zip: Uint8Array, entry: FileEntry): Uint8Array {
  const { offset, compressionMethod, compressedSize, uncompressedSize } = entry;
  if (compressionMethod !== STORED && compressionMethod !== DEFLATED) {
    throw new Error(`compression method ${compressionMethod} is not supported; unpack the zip, and add the folder`);
  }
  const header = new DataView(zip.buffer, offset, LocalHeader.SIZE);
  const lengths = header.getUint16(LocalHeader.nameLength, true) + header.getUint16(LocalHeader.extraLength, true);
  const packed = zip.subarray(offset + LocalHeader.SIZE + lengths).subarray(0, compressedSize);
  const bytes =
    compressionMethod === STORED
      ? packed.slice(0, uncompressedSize)
      : inflateSync(packed, { out: new Uint8Array(uncompressedSize) });
  if (crc32(bytes) !== entry.crc32) throw new Error('it is damaged');
  return bytes;
}

/** Nothing is inflated until it is read, and then to no more than the size that is listed. */
export async function listZip(file: File): Promise<Entry[]> {
  if (file.size > LARGEST_ZIP) throw new Refusal(`${file.name} is larger than ${formatSize(LARGEST_ZIP)}.`);
  const entries: Entry[] = [];
  try {
    const zip = new Uint8Array(await file.arrayBuffer());
    // A path that leads outside is refused later, and alone.
    const reader = new ZipReader(new Uint8ArrayReader(zip), { filenameValidation: 'tolerant' });
    for await (const entry of reader.getEntriesGenerator()) {
      if (entry.encrypted) throw new Refusal(`${file.name} needs a password. Unpack it, and add the folder.`);
      const read = entry.directory ? undefined : async (): Promise<Uint8Array> => dataOf(zip, entry);
      if (entries.push({ path: entry.filename, size: entry.uncompressedSize, read }) > 2 * MOST_FILES)
        throw new Refusal(TOO_MANY_FILES);
    }
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`${file.name} is not a zip (${(error as Error).message}).`);
  }
  return entries;
}
