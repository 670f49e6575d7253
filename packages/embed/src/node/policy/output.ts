import type { OpenFile, Quota } from '@tazza/natives';
import { fail } from './places.ts';

/** A stream says that it is full only after it has taken a write, whatever its size. */
const LARGEST_WRITE = 2 ** 20;

/** Standard output or error may be a file of the embedder's. Java can add to that, and do nothing else to it. */
export function confineOutput(file: OpenFile, quota: Quota): OpenFile {
  const { write } = file;
  const deny = (): never => fail('EACCES');
  const confined: Partial<OpenFile> = {
    write(bytes, position) {
      if (position !== undefined) fail('ESPIPE');
      if (bytes.length > 0 && quota.free < 1) fail('EDQUOT');
      const count = write.call(file, bytes.subarray(0, Math.min(LARGEST_WRITE, quota.free)));
      quota.take(Math.max(count, 0), 'EDQUOT');
      return count;
    },
    isSlow: () => false,
    seek: () => fail('ESPIPE'),
    read: () => fail('EBADF'),
    truncate: deny,
    setMode: deny,
    setOwner: deny,
    setTimes: deny,
    tryLock: deny,
    map: deny,
    extendedAttributes: deny,
  };
  return Object.assign(file, confined);
}
