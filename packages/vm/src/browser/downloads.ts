import { VmError } from '@tazza/loader/internal';
import { inflate } from 'pako';
import type { Piece } from './manifest.ts';

/** Told of all the bytes that have been asked for so far, and how many of them have come. */
export type Progress = (loaded: number, total: number) => void;

/** Something could not be fetched, or is not what it should be. The message names it. */
export class DownloadError extends VmError {
  constructor(url: URL, reason: string) {
    super(`could not download ${url} (${reason})`);
  }
}

const UNREACHABLE = 'the network or the server is down';
/** Browsers fail requests when several hundred wait. */
const AT_ONCE = 12;

export async function download(url: URL): Promise<Uint8Array> {
  let response;
  try {
    response = await fetch(url);
    if (response.ok) return new Uint8Array(await response.arrayBuffer());
  } catch {
    throw new DownloadError(url, UNREACHABLE);
  }
  throw new DownloadError(url, `HTTP status ${response.status}`);
}

/** The JVM loads a class in the middle of an instruction, where it cannot await. */
function downloadNow(url: URL): Uint8Array {
  const request = new XMLHttpRequest();
  const isInWorker = typeof document === 'undefined';
  request.open('GET', url, false);
  // A page may ask only for text, so it asks for an encoding in which each byte is a character.
  if (isInWorker) request.responseType = 'arraybuffer';
  else request.overrideMimeType('text/plain; charset=x-user-defined');
  try {
    request.send();
  } catch {
    throw new DownloadError(url, UNREACHABLE);
  }
  if (request.status !== 200) throw new DownloadError(url, `HTTP status ${request.status}`);
  if (isInWorker) return new Uint8Array(request.response as ArrayBuffer);
  return Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
}

/** The pieces of one folder on a server. Each is fetched once, and inflated when it is first read. */
export class Downloads {
  private readonly folder: URL;
  private readonly onProgress: Progress | undefined;
  private readonly fetched = new Map<string, Uint8Array>();
  private readonly inflated = new Map<string, Uint8Array>();
  private loaded = 0;
  private total = 0;

  constructor(folder: URL, onProgress?: Progress) {
    this.folder = folder;
    this.onProgress = onProgress;
  }

  async preload(pieces: readonly Piece[]): Promise<void> {
    const queue = pieces.filter(({ file }) => !this.fetched.has(file));
    this.expect(queue.reduce((sum, { size }) => sum + size, 0));
    const work = async (): Promise<void> => {
      for (let piece; (piece = queue.shift());) {
        const bytes = await download(this.urlOf(piece));
        this.accept(piece, bytes);
        if (piece.isReadAtOnce) this.inflated.set(piece.file, await this.inflateNatively(piece, bytes));
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
  }

  read(piece: Piece): Uint8Array {
    const known = this.inflated.get(piece.file);
    if (known) return known;
    if (!this.fetched.has(piece.file)) {
      this.expect(piece.size);
      this.accept(piece, downloadNow(this.urlOf(piece)));
    }
    let bytes = this.fetched.get(piece.file) as Uint8Array;
    try {
      if (piece.isPacked) bytes = inflate(bytes);
    } catch {
      throw new DownloadError(this.urlOf(piece), 'it is damaged');
    }
    this.inflated.set(piece.file, bytes);
    return bytes;
  }

  /** The browser's own zlib is several times as fast as a cold pako, but it cannot be called synchronously. */
  private async inflateNatively(piece: Piece, bytes: Uint8Array): Promise<Uint8Array> {
    const stream = new Response(bytes as BodyInit).body?.pipeThrough(new DecompressionStream('gzip'));
    try {
      return new Uint8Array(await new Response(stream).arrayBuffer());
    } catch {
      throw new DownloadError(this.urlOf(piece), 'it is damaged');
    }
  }

  private urlOf({ file }: Piece): URL {
    return new URL(file, this.folder);
  }

  private expect(size: number): void {
    if (size > 0) this.onProgress?.(this.loaded, (this.total += size));
  }

  private accept(piece: Piece, bytes: Uint8Array): void {
    if (bytes.length !== piece.size) throw new DownloadError(this.urlOf(piece), 'it is damaged');
    this.fetched.set(piece.file, bytes);
    this.onProgress?.((this.loaded += piece.size), this.total);
  }
}
