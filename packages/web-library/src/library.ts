import type { RandomAccessFile } from '@tazza/loader';
import type { FileSource } from '@tazza/natives/browser';
import { download, DownloadError, Downloads, type Progress } from './downloads.ts';
import {
  type Asset,
  ASSET_FOLDER,
  desktopPieces,
  FONT_HEADERS,
  type Group,
  GROUPS,
  type Manifest,
  type Piece,
} from './manifest.ts';
import { partOf, RemoteImage } from './remote-image.ts';

/** The snapshots and interpreters that come with a library, as a VM asks its cache for them. */
export interface LibraryCache {
  get(key: string): Uint8Array | undefined;
  set(key: string, bytes: Uint8Array): void;
  withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T | undefined>;
}

/** A class library as a VM in a browser reads it. */
export interface Library {
  readonly feature: number;
  readonly runtimeVersion: string;
  /** `lib/modules`. It downloads less if it is told before a class of AWT or Swing is looked up. */
  readonly image: RandomAccessFile & { expectDesktop?(): void };
  /** The other files of the JDK's home. */
  readonly files: ReadonlyMap<string, FileSource>;
  readonly cache: LibraryCache;
}

export interface RemoteLibrary extends Library {
  /** Downloads what would otherwise be fetched, a piece at a time, while the VM waits. */
  preload(groups: readonly (Group | 'everything')[]): Promise<void>;
  /** The files in the library's folder that `preload` would download. */
  filesOf(groups: readonly (Group | 'everything')[]): { file: string; size: number }[];
}

export interface LibraryOptions {
  onProgress?: Progress;
  /** Whether the folder is known to come from this build of the VM. If not, its snapshots are left alone. */
  isOwnBuild?: boolean;
  /** Gives a file of the folder, in the place of the network. */
  readFile?: (file: string) => Uint8Array;
}

async function manifestAt(url: URL, given: Uint8Array | undefined): Promise<Manifest> {
  const text = new TextDecoder().decode(given ?? (await download(url)));
  let manifest: Partial<Manifest> | null;
  try {
    manifest = JSON.parse(text) as Manifest;
  } catch {
    throw new DownloadError(url, 'the server has no class library there');
  }
  if (manifest?.format !== 1) throw new DownloadError(url, 'it is for another version of Tazza');
  return manifest as Manifest;
}

/** Opens a folder on a server: one that the Vite plug-in wrote, or a copy of `@tazza/jdk-25`. */
export async function openLibrary(url: URL, options: LibraryOptions = {}): Promise<RemoteLibrary> {
  if (!(url instanceof URL)) throw new TypeError("the library's folder must be a URL object");
  const { onProgress, isOwnBuild, readFile } = options;
  const folder = new URL(url.href.replace(/\/?$/, '/'));
  const manifest = await manifestAt(new URL('image.json', folder), readFile?.('image.json'));
  const downloads = new Downloads(folder, onProgress, readFile);
  const cached = new Map(Object.entries((isOwnBuild && manifest.cache) || {}));
  const home = new Map<string, Piece & Partial<Asset>>(
    Object.entries(manifest.files).map(([path, size]) => [path, { file: `home/${path}`, size, isPacked: false }]),
  );
  for (const [name, asset] of Object.entries(manifest.assets ?? {})) home.set(`${ASSET_FOLDER}/${name}`, asset);
  const sourceOf = (piece: Piece & Partial<Asset>): FileSource => ({
    size: piece.inflatedSize ?? piece.size,
    read(position, length) {
      const excerpt = piece.excerpts?.find(([start, size]) => position >= start && position + length <= start + size);
      const at = excerpt ? position - excerpt[0] + excerpt[2] : position;
      return downloads.read(excerpt ? manifest.assets![FONT_HEADERS] : piece).subarray(at, at + length);
    },
  });
  const parts = manifest.parts.map((_, index) => partOf(manifest, index));
  const pieces = [
    ...cached.values(),
    ...(manifest.bundles ?? []),
    ...home.values(),
    ...parts,
    ...desktopPieces(manifest),
  ];
  const filesOf = (groups: readonly (Group | 'everything')[]): Piece[] => {
    const names = [...GROUPS, 'everything'];
    if (!Array.isArray(groups) || !groups.every((group) => names.includes(group))) {
      throw new TypeError(`groups must be an array of ${names.join(', ')}`);
    }
    const wanted = new Set(groups.flatMap((group) => manifest.groups?.[group as Group] ?? []));
    return pieces.filter(({ file }) => groups.includes('everything') || wanted.has(file));
  };
  return {
    feature: manifest.feature,
    runtimeVersion: manifest.runtimeVersion,
    image: new RemoteImage(manifest, (piece) => downloads.read(piece)),
    files: new Map([...home].map(([path, piece]) => [path, sourceOf(piece)])),
    cache: {
      get: (key) => cached.get(key) && downloads.read(cached.get(key) as Piece),
      set() {},
      // Building a snapshot that is not kept would take longer than a cold start.
      withScratchFolder: async () => undefined,
    },
    filesOf,
    preload: async (groups) => downloads.preload(filesOf(groups)),
  };
}
