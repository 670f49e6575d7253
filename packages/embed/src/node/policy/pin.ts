// Between a check and the call that follows it, another process or thread may put a link in a folder's place. Linux can
// name a file by a descriptor, which nothing can redirect.
import fs from 'node:fs';
import { posix } from 'node:path';
import { decodeName, encodeName } from '@tazza/natives';
import { fail } from './places.ts';

const DESCRIPTORS = '/proc/self/fd';
/** Opens without reading, and so needs no permission. Node has no name for it. */
const O_PATH = 0o10000000;
let canPin: boolean | undefined;

/** Gives `action` a path that is sure to lead to what is at the real path `path`, and through no link. */
export function pinned<T>(path: string, action: (path: string) => T): T {
  if (!(canPin ??= process.platform === 'linux' && fs.existsSync(DESCRIPTORS))) return action(path);
  const fd = fs.openSync(Buffer.from(encodeName(path)), O_PATH | fs.constants.O_NOFOLLOW);
  try {
    // Some file systems ignore case.
    const actual = decodeName(fs.readlinkSync(`${DESCRIPTORS}/${fd}`, 'buffer'));
    if (actual.toLowerCase() !== path.toLowerCase()) fail('EACCES');
    return action(`${DESCRIPTORS}/${fd}`);
  } finally {
    fs.closeSync(fd);
  }
}

/** The same for a call that does not follow the last name, which need not exist. */
export function inPinnedFolder<T>(path: string, action: (path: string) => T): T {
  return pinned(posix.dirname(path), (folder) => action(`${folder}/${posix.basename(path)}`));
}
