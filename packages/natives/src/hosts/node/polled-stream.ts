import fs from 'node:fs';
import type { Readable } from 'node:stream';
import { codeOf } from '../errors.ts';
import { load } from './lazy.ts';

const CHUNK = 65536;
const RETRY_MILLISECONDS = 5;

/** Reads and at last closes a non-blocking descriptor, for Bun and Deno, which cannot make a socket of one. */
export function polledStream(fd: number): Readable {
  const buffer = Buffer.allocUnsafe(CHUNK);
  let timer: NodeJS.Timeout | undefined;
  const read = (): void => {
    try {
      const count = fs.readSync(fd, buffer, 0, CHUNK, null);
      stream.push(count === 0 ? null : Buffer.from(buffer.subarray(0, count)));
    } catch (error) {
      if (codeOf(error) === 'EAGAIN') timer = setTimeout(read, RETRY_MILLISECONDS);
      else stream.destroy(error as Error);
    }
  };
  const stream: Readable = new (load('node:stream').Readable)({
    autoDestroy: false,
    read,
    destroy(error, done) {
      clearTimeout(timer);
      fs.closeSync(fd);
      done(error);
    },
  });
  return stream;
}
