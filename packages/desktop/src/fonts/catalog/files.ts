import { attempt, type FileSystem, FileType, typeOf } from '@tazza/natives';
import { unlessBroken } from '../font-error.ts';
import type { Reading } from '../sfnt.ts';

/** No table that describes a font, and no file of fontconfig's, is larger. */
const MAX_READ = 4 << 20;
const MAX_DEPTH = 16;

/** Undefined if the file is missing, not allowed, broken or no regular file. */
export function readFrom<T>(files: FileSystem, path: string, reading: Reading<T>): T | undefined {
  return attempt(() => {
    const status = files.status(path, true);
    if (!status || typeOf(status) !== FileType.Regular) return undefined;
    const file = files.open(path, { read: true });
    try {
      return unlessBroken(() => {
        let step = reading.next();
        while (!step.done) {
          const { offset, length } = step.value;
          const bytes = new Uint8Array(Math.max(Math.min(length, MAX_READ, Number(status.size) - offset), 0));
          step = reading.next(bytes.subarray(0, bytes.length && file.read(bytes, offset)));
        }
        return step.value;
      }, undefined);
    } finally {
      file.close();
    }
  });
}

export function* wholeText(): Reading<string> {
  return new TextDecoder().decode(yield { offset: 0, length: Infinity });
}

export function namesIn(files: FileSystem, folder: string): string[] {
  const status = attempt(() => files.status(folder, true));
  return (status && typeOf(status) === FileType.Directory && attempt(() => files.list(folder).sort())) || [];
}

/** The font files in and below some folders, by the folder that they are in. Links are followed, but not in circles. */
export function fontFilesBelow(files: FileSystem, roots: readonly string[], separator: string): Map<string, string[]> {
  const found = new Map<string, string[]>();
  const seen = new Set<string>();
  const visit = (folder: string, depth: number): void => {
    const names = namesIn(files, folder);
    const real = names.length > 0 && attempt(() => files.realPath(folder));
    if (!real || seen.has(real) || depth > MAX_DEPTH) return;
    seen.add(real);
    const fonts: string[] = [];
    for (const name of names) {
      if (name.startsWith('.')) continue;
      if (/\.(tt[fc]|otf|pf[ab]|TT[FC]|OTF|PF[AB])$/.test(name)) fonts.push(real + separator + name);
      else visit(real + separator + name, depth + 1);
    }
    if (fonts.length > 0) found.set(real, fonts);
  };
  for (const root of roots) visit(root, 0);
  return found;
}
