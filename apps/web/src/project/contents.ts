import { type Contents, entryOf, type Project } from './project.ts';
import { Refusal } from './refusal.ts';

export const LARGEST_FILE = 128 * 2 ** 20;
export const LARGEST_PROJECT = 512 * 2 ** 20;
export const MOST_FILES = 50_000;
export const TOO_MANY_FILES = 'A project holds up to 50,000 files.';
/** A larger file is not opened in the editor, unless it is a source. */
export const LARGEST_TEXT = 2 ** 20;
/** For text that is not UTF-8, until the user says otherwise. It gives every byte a character. */
export const DEFAULT_ENCODING = 'windows-1252';

export function bytesOf(contents: Contents): Uint8Array<ArrayBuffer> {
  return (typeof contents === 'string' ? new TextEncoder().encode(contents) : contents) as Uint8Array<ArrayBuffer>;
}

export function isSame(a: Contents, b: Contents): boolean {
  const [left, right] = [bytesOf(a), bytesOf(b)];
  if (left.length !== right.length) return false;
  for (let i = 0; i < left.length; i++) if (left[i] !== right[i]) return false;
  return true;
}

function isText(path: string, bytes: Uint8Array): boolean {
  return path.endsWith('.java') || (bytes.length <= LARGEST_TEXT && !bytes.includes(0));
}

/** A string if that would give the same bytes back. */
export function contentsOf(path: string, bytes: Uint8Array): Contents {
  try {
    return isText(path, bytes) ? new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes) : bytes;
  } catch {
    return bytes;
  }
}

/** Undefined if the file is missing or is not text. */
export function encodingOf({ files, encodings }: Project, path: string): string | undefined {
  const contents = entryOf(files, path);
  if (typeof contents !== 'object') return contents === undefined ? undefined : 'utf-8';
  return entryOf(encodings, path) ?? (isText(path, contents) ? DEFAULT_ENCODING : undefined);
}

const decoded = new WeakMap<Uint8Array, { encoding: string; text: string }>();

export function textOf(project: Project, path: string): string | undefined {
  const [contents, encoding] = [project.files[path], encodingOf(project, path)];
  if (encoding === undefined) return undefined;
  if (typeof contents === 'string') return contents;
  if (decoded.get(contents)?.encoding !== encoding) {
    decoded.set(contents, { encoding, text: new TextDecoder(encoding, { ignoreBOM: true }).decode(contents) });
  }
  return decoded.get(contents)?.text;
}

/** Counts files as they come, and throws at the first that is past a limit. */
export class Tally {
  private count = 0;
  private size = 0;

  constructor(files: Iterable<Contents> = []) {
    for (const { length } of files) [this.count, this.size] = [this.count + 1, this.size + length];
  }

  add(path: string, size: number): void {
    if (size > LARGEST_FILE) throw new Refusal(`${path} is larger than ${formatSize(LARGEST_FILE)}.`);
    if (this.count >= MOST_FILES) throw new Refusal(TOO_MANY_FILES);
    if (this.size + size > LARGEST_PROJECT) throw new Refusal(`A project holds up to ${formatSize(LARGEST_PROJECT)}.`);
    [this.count, this.size] = [this.count + 1, this.size + size];
  }
}

export function formatSize(bytes: number): string {
  if (bytes < 2 ** 10) return `${bytes} bytes`;
  const [unit, name] = bytes < 2 ** 20 ? [2 ** 10, 'KiB'] : [2 ** 20, 'MiB'];
  return `${Number((bytes / unit).toFixed(1))} ${name}`;
}
