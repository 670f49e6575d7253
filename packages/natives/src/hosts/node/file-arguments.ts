// The arguments and results of file calls, as Node and the C library have them.
import fs from 'node:fs';
import { type LockKind, type OpenOptions, type Space, SystemError } from '../index.ts';
import { decodeName, encodeName, hasStrayBytes } from '../names.ts';
import type { Libc } from './libc.ts';
import { IS_LINUX } from './system.ts';

const NANOSECONDS = 1_000_000_000n;
/** libuv's `UV_FS_O_SYNC` on Windows, which Node does not name. */
const WRITE_THROUGH = 0x08000000;
const LARGEST_ATTRIBUTE = 65536;
const AT_FDCWD = IS_LINUX ? -100 : -2;
const AT_SYMLINK_NOFOLLOW = IS_LINUX ? 0x100 : 0x20;
/** The lock is the open file's and not the process's, so the VMs of one process keep each other out. */
export const F_OFD_SETLK: number = IS_LINUX ? 37 : 90;
export const F_OFD_GETLK: number = IS_LINUX ? 36 : 92;
const Flock = IS_LINUX ? { type: 0, start: 8 } : { type: 20, start: 0 };
const LOCK_TYPES = IS_LINUX ? { shared: 0, exclusive: 1, none: 2 } : { shared: 1, exclusive: 3, none: 2 };

export function spell(path: string): string | Buffer {
  if (!hasStrayBytes(path)) return path;
  // Deno takes only UTF-8, and would use another name.
  if (process.versions.deno) throw new SystemError('EINVAL');
  return Buffer.from(encodeName(path));
}

export function cString(path: string): Uint8Array {
  return encodeName(`${path}\0`);
}

export function flagsOf(options: OpenOptions): number {
  const { constants } = fs;
  // Opening would otherwise wait for a named pipe's other end, or for a lease to be given up.
  let flags = constants.O_NONBLOCK;
  if (options.write) flags |= options.read ? constants.O_RDWR : constants.O_WRONLY;
  if (options.append) flags |= constants.O_APPEND;
  if (options.create) flags |= constants.O_CREAT;
  if (options.exclusive) flags |= constants.O_EXCL;
  if (options.truncate) flags |= constants.O_TRUNC;
  if (options.noFollow) flags |= constants.O_NOFOLLOW;
  if (options.sync) flags |= (options.sync === 'all' ? constants.O_SYNC : constants.O_DSYNC) ?? WRITE_THROUGH;
  return flags;
}

/**
 * Times as Node takes them, or undefined if the C library is there and would be more exact. Node's are seconds in a
 * double, which it cuts to microseconds, and before 1970 only a `Date` will do.
 */
export function nodeTimes(libc: Libc, ...times: bigint[]): fs.TimeLike[] | undefined {
  if (times.some((time) => time < 0n || time % NANOSECONDS !== 0n) && libc.isAvailable()) return undefined;
  return times.map((time) => {
    if (time < 0n) return new Date(Number((time - 999_999n) / 1_000_000n));
    // The half keeps the double from falling short.
    return time % NANOSECONDS === 0n ? Number(time / NANOSECONDS) : (Number(time / 1000n) + 0.5) / 1e6;
  });
}

/** An array of `struct timespec`. */
export function timespecs(...times: bigint[]): BigInt64Array {
  return BigInt64Array.from(
    times.flatMap((time) => {
      const fraction = ((time % NANOSECONDS) + NANOSECONDS) % NANOSECONDS;
      return [(time - fraction) / NANOSECONDS, fraction];
    }),
  );
}

/** For `utimensat`. */
export function timeArguments(path: string, accessed: bigint, modified: bigint, followLinks: boolean): unknown[] {
  return [AT_FDCWD, cString(path), timespecs(accessed, modified), followLinks ? 0 : AT_SYMLINK_NOFOLLOW];
}

/** A `struct flock`. */
export function flockOf(kind: LockKind, position: bigint, length: bigint): Buffer {
  const flock = Buffer.alloc(32);
  flock.writeInt16LE(LOCK_TYPES[kind], Flock.type);
  flock.writeBigInt64LE(position, Flock.start);
  flock.writeBigInt64LE(length, Flock.start + 8);
  return flock;
}

/** Of what `F_OFD_GETLK` has filled in. */
export function showsConflict(flock: Buffer): boolean {
  return flock.readInt16LE(Flock.type) !== LOCK_TYPES.none;
}

/** Room for any extended attribute, or for the list of their names. */
export function attributeBuffer(): Buffer {
  return Buffer.allocUnsafe(LARGEST_ATTRIBUTE);
}

export function attributeNames(buffer: Buffer, length: number): string[] {
  return decodeName(buffer.subarray(0, length)).split('\0').slice(0, -1);
}

/** For a call that gives a name. Deno does not heed the shorter form. */
export const AS_BYTES = { encoding: 'buffer' } as const;

/** For `opendir`. */
export const LISTING: fs.OpenDirOptions = { bufferSize: 256, encoding: 'buffer' as BufferEncoding };

/** Node's entry has the bytes of the name, Bun's is those bytes, and Deno's has text. */
export function nameOf(entry: fs.Dirent | Uint8Array): string {
  return decodeName(entry instanceof Uint8Array ? entry : entry.name);
}

export function spaceOf({ bsize, blocks, bfree, bavail }: fs.BigIntStatsFs): Space {
  return { blockSize: bsize, blocks, free: bfree, usable: bavail };
}
