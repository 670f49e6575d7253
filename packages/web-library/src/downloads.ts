import { VmError } from '@tazza/loader';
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
/** In milliseconds. Drawing progress takes time from the download. */
const REPORT_EVERY = 250;

/** Resolves a path against the page, or the script of the worker. */
export function urlOf(path: string): URL {
  return new URL(path, typeof document === 'undefined' ? location.href : document.baseURI);
}

/** `onChunk` is given the bytes as they come. */
export async function download(url: URL, onChunk?: (chunk: Uint8Array) => void): Promise<Uint8Array> {
  let response;
  try {
    response = await fetch(url);
    const watcher = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, next) => (onChunk?.(chunk), next.enqueue(chunk)),
    });
    if (response.ok) return new Uint8Array(await new Response(response.body?.pipeThrough(watcher)).arrayBuffer());
  } catch {
    throw new DownloadError(url, UNREACHABLE);
  }
  throw new DownloadError(url, `HTTP status ${response.status}`);
}

/** The browser's own zlib is several times as fast as a cold pako, but it cannot be called synchronously. */
function startInflating(): { add(chunk: Uint8Array): void; end(): Promise<Uint8Array | undefined> } {
  const { readable, writable } = new DecompressionStream('gzip');
  const writer = writable.getWriter();
  // Damage is reported when the piece is read.
  const ignore = (): undefined => undefined;
  const result = new Response(readable).arrayBuffer().then((buffer) => new Uint8Array(buffer), ignore);
  return {
    add: (chunk) => void writer.write(chunk as Uint8Array<ArrayBuffer>).catch(ignore),
    end: () => (writer.close().catch(ignore), result),
  };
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
  private readonly readFile: ((file: string) => Uint8Array) | undefined;
  private readonly fetched = new Map<string, Uint8Array>();
  private readonly inflated = new Map<string, Uint8Array>();
  private loaded = 0;
  private total = 0;
  private nextReport = 0;

  constructor(folder: URL, onProgress?: Progress, readFile?: (file: string) => Uint8Array) {
    this.readFile = readFile;
    this.folder = folder;
    this.onProgress = onProgress;
  }

  async preload(pieces: readonly Piece[]): Promise<void> {
    const queue = pieces.filter(({ file }) => !this.fetched.has(file));
    let left = queue.reduce((sum, { size }) => sum + size, 0);
    this.expect(left);
    const onBytes = (count: number): void => {
      left -= count;
      this.advance(count);
    };
    const work = async (): Promise<void> => {
      for (let piece; (piece = queue.shift());) await this.fetch(piece, onBytes);
    };
    const outcomes = await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
    // What has failed is no longer to come.
    if (left !== 0) this.advance(left);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  read(piece: Piece): Uint8Array {
    const known = this.inflated.get(piece.file);
    if (known) return known;
    if (!this.fetched.has(piece.file)) {
      this.expect(piece.size);
      this.accept(piece, this.readFile?.(piece.file) ?? downloadNow(this.urlOf(piece)));
      this.advance(piece.size);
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

  private async fetch(piece: Piece, onBytes: (count: number) => void): Promise<void> {
    const inflater = piece.isReadAtOnce ? startInflating() : undefined;
    const onChunk = (chunk: Uint8Array): void => {
      inflater?.add(chunk);
      onBytes(chunk.length);
    };
    const given = this.readFile?.(piece.file);
    if (given) onChunk(given);
    const bytes = given ?? (await download(this.urlOf(piece), onChunk));
    this.accept(piece, bytes);
    const inflated = await inflater?.end();
    if (inflated) this.inflated.set(piece.file, inflated);
  }

  private urlOf({ file }: Piece): URL {
    return new URL(file, this.folder);
  }

  private expect(size: number): void {
    if (size > 0) this.onProgress?.(this.loaded, (this.total += size));
  }

  private advance(size: number): void {
    const now = performance.now();
    if ((this.loaded += size) < this.total && now < this.nextReport) return;
    this.nextReport = now + REPORT_EVERY;
    this.onProgress?.(this.loaded, this.total);
  }

  private accept(piece: Piece, bytes: Uint8Array): void {
    if (bytes.length !== piece.size) throw new DownloadError(this.urlOf(piece), 'it is damaged');
    this.fetched.set(piece.file, bytes);
  }
}
