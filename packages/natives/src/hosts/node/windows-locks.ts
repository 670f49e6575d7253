// The locks of Windows. They keep out every program's reads and writes, and no mapping.
import fs from 'node:fs';
import { type LockKind, MAP_ALIGNMENT, type Transfer } from '../index.ts';
import { mustWin32, OWN_PROCESS, win32, withHandle } from './win32.ts';

const Lock = { FailImmediately: 1, Exclusive: 2 } as const;
/** The length that HotSpot gives for a lock that has no end. */
const LONGEST = 2n ** 63n - 1n;
/** The protection of a mapping's pages, and the access of its view. */
const RIGHTS = { read: [2, 4], write: [4, 2] } as const;

const lowAndHigh = (value: bigint): number[] => [Number(value & 0xffffffffn), Number(value >> 32n)];

/** Fails with `EAGAIN` if another lock is in the way. */
export function lockOnWindows(fd: number, kind: LockKind, position: bigint, length: bigint): void {
  const handle = win32('uv_get_osfhandle', fd);
  const overlapped = BigUint64Array.of(0n, 0n, position, 0n);
  const range = [0, ...lowAndHigh(length || LONGEST), overlapped];
  if (kind === 'none') win32('UnlockFileEx', handle, ...range);
  else mustWin32('LockFileEx', handle, Lock.FailImmediately | (kind === 'exclusive' ? Lock.Exclusive : 0), ...range);
}

/** Moves bytes within the file through a view of it, whoever has locked them, and returns their count. */
export function transferPastLocks(fd: number, kind: Transfer, bytes: Uint8Array, position: number): number {
  const count = Math.min(bytes.length, fs.fstatSync(fd).size - position);
  if (count <= 0) return 0;
  const [protection, access] = RIGHTS[kind];
  const lead = position % MAP_ALIGNMENT;
  const [low, high] = lowAndHigh(BigInt(position - lead));
  const view = withHandle(
    mustWin32('CreateFileMappingW', win32('uv_get_osfhandle', fd), null, protection, 0, 0, null),
    (mapping) => mustWin32('MapViewOfFile', mapping, access, high, low, lead + count),
  );
  try {
    // Unlike a plain copy, these fail where the disk does, and do not end the process.
    mustWin32(
      kind === 'read' ? 'ReadProcessMemory' : 'WriteProcessMemory',
      OWN_PROCESS,
      view + lead,
      bytes,
      count,
      null,
    );
  } finally {
    win32('UnmapViewOfFile', view);
  }
  return count;
}
