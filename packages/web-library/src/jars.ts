import type { BrowserHost } from '@tazza/natives/browser';
import { download, DownloadError, urlOf } from './downloads.ts';

/** An entry that is not among the files is the URL of a jar, which is downloaded. Resolves to its path. */
export async function provideClassPathEntry({ files }: BrowserHost, entry: string, index: number): Promise<string> {
  if (!entry.includes(':') && files.status(entry, true)) return entry;
  const url = urlOf(entry);
  const bytes = await download(url);
  // Every zip file has the signature of its end record, and an error page has not.
  const isZip = bytes.findLastIndex((_, at) => [0x50, 0x4b, 5, 6].every((byte, i) => bytes[at + i] === byte)) >= 0;
  if (!isZip) throw new DownloadError(url, 'it is not a jar; give a folder of classes in files');
  const path = `/opt/jars/${index}/${/[\w.-]*$/.exec(url.pathname.slice(-100))?.[0] || 'download.jar'}`;
  files.put(path, bytes);
  return path;
}
