import fs from 'node:fs';
import { attempt, codeOf } from '../errors.ts';
import { Ready } from '../index.ts';
import type { Libc } from './libc.ts';

const SPLICE_F_NONBLOCK = 2;

/** Opening a pipe that has no name, as `/dev/stdin` may be, waits for nobody. */
export function isNamed(fd: number): boolean {
  return attempt(() => fs.readlinkSync(`/proc/self/fd/${fd}`))?.startsWith('pipe:') !== true;
}

/** Whether a named pipe has had a writer since it was opened for reading. This takes nothing from it. Linux only. */
export function hasHadWriter(libc: Libc, fd: number): boolean {
  const scratch = new Int32Array(2);
  libc.call('pipe', scratch);
  try {
    // With no writer an empty pipe has ended, and with one it would block.
    if (libc.call('tee', fd, scratch[1], 1, SPLICE_F_NONBLOCK) > 0) return true;
  } catch (error) {
    if (codeOf(error) === 'EAGAIN') return true;
    throw error;
  } finally {
    for (const end of scratch) libc.call('close', end);
  }
  // It hangs up only once a writer has come and gone.
  return libc.call('poll', Int32Array.of(fd, Ready.In), 1, 0) > 0;
}
