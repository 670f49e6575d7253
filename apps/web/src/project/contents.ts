import type { Contents } from './project.ts';

/** A larger file is not opened in the editor. */
const LARGEST_TEXT = 2 ** 20;

export function bytesOf(contents: Contents): Uint8Array<ArrayBuffer> {
  return (typeof contents === 'string' ? new TextEncoder().encode(contents) : contents) as Uint8Array<ArrayBuffer>;
}

export function isSame(a: Contents, b: Contents): boolean {
  const [left, right] = [bytesOf(a), bytesOf(b)];
  return left.length === right.length && left.every((byte, i) => byte === right[i]);
}

/** Text if that would give the same bytes back. */
export function contentsOf(bytes: Uint8Array): Contents {
  if (bytes.length > LARGEST_TEXT || bytes.includes(0)) return bytes;
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return bytes;
  }
}

export function formatSize(bytes: number): string {
  if (bytes < 2 ** 10) return `${bytes} bytes`;
  const [unit, name] = bytes < 2 ** 20 ? [2 ** 10, 'KiB'] : [2 ** 20, 'MiB'];
  return `${Number((bytes / unit).toFixed(1))} ${name}`;
}
