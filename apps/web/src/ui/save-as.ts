import { bytesOf } from '../project/contents.ts';
import { baseName } from '../project/paths.ts';
import type { Contents } from '../project/project.ts';

/** In milliseconds: long enough for the browser to have begun reading. */
const URL_LIFE = 60_000;

export function saveAs(path: string, contents: Contents): void {
  const href = URL.createObjectURL(new Blob([bytesOf(contents)], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: baseName(path) }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE);
}
